//! A cursor over the bytes of a binary file.

/// Why a binary file cannot be read.
pub(super) type Fault = String;

#[derive(Clone)]
pub(super) struct Bytes<'a> {
    all: &'a [u8],
    position: usize,
    pub is_big_endian: bool,
}

impl<'a> Bytes<'a> {
    pub fn new(all: &'a [u8], is_big_endian: bool) -> Self {
        Self { all, position: 0, is_big_endian }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.all.get(self.position..).unwrap_or_default()
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        let taken = self.rest().get(..count).ok_or("the file is cut short")?;
        self.position += count;
        Ok(taken)
    }

    /// An integer of 1 to 8 bytes.
    pub fn unsigned(&mut self, size: usize) -> Result<u64, Fault> {
        let bytes = self.take(size)?.iter();
        let append = |value: u64, byte: &u8| value << 8 | u64::from(*byte);
        Ok(if self.is_big_endian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) })
    }

    /// An integer of 1 to 8 bytes.
    pub fn signed(&mut self, size: usize) -> Result<i64, Fault> {
        let unused = 64 - size * 8;
        Ok((self.unsigned(size)? << unused) as i64 >> unused)
    }

    /// The four-byte length of a list whose items take a byte or more each.
    pub fn count(&mut self) -> Result<usize, Fault> {
        let count = self.unsigned(4)? as usize;
        self.clone().take(count).map(|_| count)
    }

    /// A four-byte length, and that many bytes.
    pub fn block(&mut self) -> Result<&'a [u8], Fault> {
        let count = self.count()?;
        self.take(count)
    }

    /// Text up to a zero byte.
    pub fn text(&mut self) -> Result<String, Fault> {
        let length = self.rest().iter().take_while(|&&byte| byte != 0).count();
        Ok(String::from_utf8_lossy(&self.take(length + 1)?[..length]).into_owned())
    }

    /// Skips to a multiple of four.
    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(4);
    }
}
