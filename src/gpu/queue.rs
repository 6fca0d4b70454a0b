//! Submissions in flight, and what each owns until its fence signals.

use std::sync::{Arc, atomic::Ordering};

use ash::vk;

use super::{Buffer, BufferSlice, Commands, Device, During, Location, descriptor::DescriptorPools, interop::HostFrame};
use crate::{Error, Result};

const FRAMES_IN_FLIGHT: usize = 2;
pub(super) const MAX_TIMESTAMPS: usize = 64;
const FIRST_STAGING_BYTES: u64 = 1 << 20;
/// Staging memory above this is given back once it has been used.
const KEPT_STAGING_BYTES: u64 = 64 << 20;

/// What one submission is recorded with.
#[derive(Default)]
pub(super) struct Slot {
    pool: vk::CommandPool,
    pub commands: vk::CommandBuffer,
    fence: vk::Fence,
    pub queries: vk::QueryPool,
    /// Signalled when a swapchain image is ready for this submission.
    pub acquired: vk::Semaphore,
    pub descriptors: DescriptorPools,
    staging: Option<Buffer>,
    staging_used: u64,
    pub uploaded_bytes: u64,
    /// What each timestamp but the first ends.
    pub labels: Vec<&'static str>,
    /// Set while the submission may be unfinished.
    serial: Option<u64>,
    /// It was recorded into a host's command buffer, so its fence has yet to be submitted.
    lacks_fence: bool,
}

impl Slot {
    /// Host-visible memory for this submission to read, aligned for any use.
    pub fn stage(&mut self, device: &Arc<Device>, size: u64) -> Result<(BufferSlice, &mut [u8])> {
        let size = size.max(4);
        let mut start = self.staging_used.next_multiple_of(256);
        let capacity = self.staging.as_ref().map_or(0, Buffer::size);
        let staging = match self.staging.take() {
            Some(staging) if start + size <= capacity => staging,
            _ => {
                start = 0;
                let roomy = (capacity.max(size) * 2).clamp(FIRST_STAGING_BYTES, KEPT_STAGING_BYTES);
                Buffer::new(device, roomy.max(size), Location::Upload)?
            }
        };
        let staging = self.staging.insert(staging);
        self.staging_used = start + size;
        self.uploaded_bytes += size;
        Ok((staging.all().slice(start, size), &mut staging.bytes()[start as usize..][..size as usize]))
    }
}

/// A submission that the device has finished.
pub(crate) struct Finished {
    pub serial: u64,
    /// Milliseconds spent up to each timestamp since the one before.
    pub timings: Vec<(&'static str, f32)>,
}

pub(crate) struct Queue {
    pub device: Arc<Device>,
    pub(super) raw: vk::Queue,
    /// The oldest first; the last is the one being recorded.
    slots: Vec<Slot>,
    finished: Vec<Finished>,
    is_lost: bool,
}

impl Queue {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let (raw, action) = (&device.raw, "preparing the queue");
        // SAFETY: the family has one queue. Each handle is stored as it is made, so that `drop` undoes a failure.
        unsafe {
            let handle = raw.get_device_queue(device.queue_family, 0);
            let mut queue =
                Self { device: device.clone(), raw: handle, slots: Vec::new(), finished: Vec::new(), is_lost: false };
            queue.slots.resize_with(FRAMES_IN_FLIGHT, Slot::default);
            for slot in &mut queue.slots {
                let pool = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family);
                slot.pool = raw.create_command_pool(&pool, None).during(action)?;
                let buffers = vk::CommandBufferAllocateInfo::default().command_pool(slot.pool).command_buffer_count(1);
                slot.commands = raw.allocate_command_buffers(&buffers).during(action)?[0];
                slot.fence = raw.create_fence(&Default::default(), None).during(action)?;
                slot.acquired = raw.create_semaphore(&Default::default(), None).during(action)?;
                let queries = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
                slot.queries =
                    raw.create_query_pool(&queries.query_count(MAX_TIMESTAMPS as u32), None).during(action)?;
            }
            Ok(queue)
        }
    }

    /// Waits until a submission can be recorded without waiting.
    pub fn wait_for_room(&mut self) -> Result<()> {
        self.wait(0)
    }

    pub fn wait_idle(&mut self) -> Result<()> {
        (0..FRAMES_IN_FLIGHT).try_for_each(|index| self.wait(index))?;
        // Nothing is being recorded, so nothing can refer to what was retired since.
        self.device.collect(u64::MAX);
        Ok(())
    }

    /// The submissions that were found finished since the last call, in order.
    pub fn take_finished(&mut self) -> Vec<Finished> {
        std::mem::take(&mut self.finished)
    }

    /// Behaves from now on as if the driver had reported a lost device.
    pub fn lose_device(&mut self) {
        self.is_lost = true;
    }

    /// Records and submits. What was recorded before a failure is submitted too, so that image layouts stay known.
    pub fn submit<T>(&mut self, record: impl FnOnce(&mut Commands) -> Result<T>) -> Result<T> {
        self.record(None, record)
    }

    /// Records into the host's command buffer, which the host submits; or, with none, as [`Self::submit`] does.
    pub fn record<T>(
        &mut self,
        host: Option<&HostFrame>,
        record: impl FnOnce(&mut Commands) -> Result<T>,
    ) -> Result<T> {
        self.wait_for_room()?;
        self.slots.rotate_left(1);
        let (device, slot) = (&self.device, &mut self.slots[FRAMES_IN_FLIGHT - 1]);
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the slot's last submission has finished, and only this thread reaches it (one-thread rule).
        unsafe {
            slot.descriptors.reset(device)?;
            device.raw.reset_command_pool(slot.pool, Default::default()).during("resetting commands")?;
            device.raw.reset_fences(&[slot.fence]).during("resetting a fence")?;
            if host.is_none() {
                device.raw.begin_command_buffer(slot.commands, &begin).during("beginning commands")?;
            }
        }
        (slot.staging_used, slot.uploaded_bytes) = (0, 0);
        slot.labels.clear();
        let mut commands = Commands::begin(device, host.map_or(slot.commands, |host| host.commands), slot);
        let recorded = record(&mut commands);
        let presented = commands.end();
        slot.staging.take_if(|staging| staging.size() > KEPT_STAGING_BYTES);
        if host.is_some() {
            (slot.serial, slot.lacks_fence) = (Some(device.serial.fetch_add(1, Ordering::Relaxed)), true);
            return recorded;
        }

        let everything = |semaphore| {
            vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        };
        let (wait, signal) = (presented.map(|_| everything(slot.acquired)), presented.map(everything));
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(slot.commands)];
        let submit = vk::SubmitInfo2::default()
            .command_buffer_infos(&buffers)
            .wait_semaphore_infos(wait.as_slice())
            .signal_semaphore_infos(signal.as_slice());
        // SAFETY: the commands are complete, and what they use outlives them (lifetime rule).
        unsafe {
            device.raw.end_command_buffer(slot.commands).during("ending commands")?;
            device.raw.queue_submit2(self.raw, &[submit], slot.fence).during("submitting commands")?;
        }
        slot.serial = Some(device.serial.fetch_add(1, Ordering::Relaxed));
        recorded
    }

    fn wait(&mut self, index: usize) -> Result<()> {
        if self.is_lost {
            return Err(Error::DeviceLost);
        }
        for slot in self.slots.iter_mut().filter(|slot| slot.lacks_fence) {
            // SAFETY: the host has submitted its commands by now, and a fence waits for all that came before it.
            unsafe { self.device.raw.queue_submit2(self.raw, &[], slot.fence) }.during("submitting a fence")?;
            slot.lacks_fence = false;
        }
        let (device, slot) = (&self.device, &mut self.slots[index]);
        let Some(serial) = slot.serial else { return Ok(()) };
        let mut ticks = [0u64; MAX_TIMESTAMPS];
        let ticks = &mut ticks[..slot.labels.len()];
        // SAFETY: the fence was submitted, and these queries were written before it signalled.
        unsafe {
            device.raw.wait_for_fences(&[slot.fence], true, u64::MAX).during("waiting for a frame")?;
            if !ticks.is_empty() {
                let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
                device.raw.get_query_pool_results(slot.queries, 0, ticks, flags).during("reading timestamps")?;
            }
        }
        slot.serial = None;
        device.collect(serial);
        let valid = u64::MAX.unbounded_shr(64 - device.abilities.timestamp_bits);
        let ms = |pair: &[u64]| {
            (pair[1].wrapping_sub(pair[0]) & valid) as f32 * device.abilities.limits.timestamp_period * 1e-6
        };
        let timings = slot.labels.iter().skip(1).copied().zip(ticks.windows(2).map(ms)).collect();
        self.finished.push(Finished { serial, timings });
        Ok(())
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        let raw = &self.device.raw;
        // SAFETY: after the wait nothing is pending; a lost device counts as idle. Null handles are ignored.
        unsafe {
            let _ = raw.queue_wait_idle(self.raw);
            for slot in &self.slots {
                slot.descriptors.pools.iter().for_each(|&pool| raw.destroy_descriptor_pool(pool, None));
                raw.destroy_query_pool(slot.queries, None);
                raw.destroy_semaphore(slot.acquired, None);
                raw.destroy_fence(slot.fence, None);
                raw.destroy_command_pool(slot.pool, None);
            }
        }
    }
}
