//! Comparing a picture with its baseline.

use std::str::FromStr;

use crate::render::Picture;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Comparison")]
pub(super) struct Tolerance {
    /// A pixel differs if a channel is off by more than this, out of 255.
    #[arg(long = "tolerance", value_name = "STEPS", default_value_t = 2)]
    steps: u8,
    /// A picture fails if more pixels differ than this count, or this share.
    #[arg(long, value_name = "N|N%", default_value = "0.02%")]
    max_pixels: Allowance,
}

#[derive(Clone, Copy)]
enum Allowance {
    Count(usize),
    Percent(f64),
}

impl FromStr for Allowance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let allowance = match text.strip_suffix('%') {
            Some(share) => share.parse().ok().filter(|share| (0.0..=100.0).contains(share)).map(Self::Percent),
            None => text.parse().ok().map(Self::Count),
        };
        allowance.ok_or("expected a count such as 150, or a share such as 0.1%")
    }
}

fn distance(before: [u8; 4], after: [u8; 4]) -> u8 {
    before.into_iter().zip(after).fold(0, |most, (a, b)| most.max(a.abs_diff(b)))
}

impl Tolerance {
    /// What is wrong, if anything is.
    pub fn mismatch(self, before: &Picture, after: &Picture) -> Option<String> {
        if before.size != after.size {
            let (before, after) = (before.size, after.size);
            return Some(format!(
                "the picture is {}x{}, but its baseline is {}x{}",
                after.x, after.y, before.x, before.y
            ));
        }
        let distances = before.pixels.iter().zip(&after.pixels).map(|(&before, &after)| distance(before, after));
        let (count, worst) =
            distances.filter(|&by| by > self.steps).fold((0, 0), |(n, worst), by| (n + 1, by.max(worst)));
        let allowed = match self.max_pixels {
            Allowance::Count(count) => count,
            Allowance::Percent(share) => (after.pixels.len() as f64 * share / 100.0) as usize,
        };
        (count > allowed)
            .then(|| format!("{count} pixels differ, by up to {worst} of 255; the limit is {allowed} pixels"))
    }

    /// The picture in dim grey, with differing pixels from yellow for the least to red for the most.
    pub fn difference(self, before: &Picture, after: &Picture) -> Option<Picture> {
        let pixels = before.pixels.iter().zip(&after.pixels).map(|(&before, &after)| match distance(before, after) {
            by if by > self.steps => [255, 220_u8.saturating_sub(by.saturating_mul(3)), 0, 255],
            _ => [after[1] / 4, after[1] / 4, after[1] / 4, 255],
        });
        (before.size == after.size).then(|| Picture { size: after.size, pixels: pixels.collect() })
    }
}
