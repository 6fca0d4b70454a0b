//! Chooses between ways of doing the same work by timing both on the frames that are drawn anyway.

use super::Tuning;

const SWITCHES: usize = 4;
/// Frames in a trial of one switch, half of them each way.
const TRIAL_FRAMES: u64 = 6;
/// The first frames pay for uploads and pipelines. A program that draws only a few never starts a trial.
const QUIET_FRAMES: u64 = 3;
const FRAMES_BETWEEN_TRIALS: u64 = 2000;

/// The ways that one frame is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Trial {
    ways: [bool; SWITCHES],
    /// The switch whose way this frame tries out.
    tested: Option<usize>,
}

impl Trial {
    pub fn clears_color_in_compute(&self) -> bool {
        self.ways[0]
    }

    pub fn clears_depth_by_copy(&self) -> bool {
        self.ways[1]
    }

    pub fn culls_triangles(&self) -> bool {
        self.ways[2] || self.ways[3]
    }

    pub fn culls_hidden_triangles(&self) -> bool {
        self.ways[3]
    }
}

pub(super) struct Tuner {
    pinned: [Option<bool>; SWITCHES],
    best: [bool; SWITCHES],
    /// GPU milliseconds for each switch, off and on.
    samples: [[Vec<f32>; 2]; SWITCHES],
    frame: u64,
}

impl Tuner {
    pub fn new(tuning: Tuning) -> Self {
        let hidden = if tuning.cull_triangles == Some(false) { Some(false) } else { tuning.cull_hidden_triangles };
        let pinned = [tuning.clear_color_in_compute, tuning.clear_depth_by_copy, tuning.cull_triangles, hidden];
        Self { pinned, best: pinned.map(Option::unwrap_or_default), samples: Default::default(), frame: 0 }
    }

    pub fn next(&mut self) -> Trial {
        let phase = self.frame.checked_sub(QUIET_FRAMES).map(|frame| frame % FRAMES_BETWEEN_TRIALS);
        self.frame += 1;
        let tested =
            phase.map(|phase| (phase / TRIAL_FRAMES) as usize).filter(|&switch| self.pinned.get(switch) == Some(&None));
        let mut ways = self.best;
        if let Some(switch) = tested {
            ways[switch] = self.frame.is_multiple_of(2);
        }
        Trial { ways, tested }
    }

    pub fn record(&mut self, trial: Trial, gpu_ms: f32) {
        let Some(switch) = trial.tested else { return };
        let samples = &mut self.samples[switch];
        samples[usize::from(trial.ways[switch])].push(gpu_ms);
        if samples.iter().all(|times| times.len() as u64 >= TRIAL_FRAMES / 2) {
            // Interference only ever adds time.
            let [off, on] = std::mem::take(samples).map(|times| times.into_iter().fold(f32::INFINITY, f32::min));
            self.best[switch] = on < off;
        }
    }
}

impl From<Trial> for Tuning {
    fn from(trial: Trial) -> Self {
        let [clear_color_in_compute, clear_depth_by_copy, cull_triangles, cull_hidden_triangles] = trial.ways.map(Some);
        Self {
            cull_triangles,
            cull_hidden_triangles,
            clear_color_in_compute,
            clear_depth_by_copy,
            stream_triangles: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_settles_on_the_faster_ways_and_heeds_pins() {
        let mut tuner = Tuner::new(Tuning { cull_triangles: Some(false), ..Tuning::default() });
        for _ in 0..40 {
            let trial = tuner.next();
            assert!(!trial.culls_triangles());
            tuner.record(
                trial,
                5.0 - f32::from(trial.clears_color_in_compute()) + f32::from(trial.clears_depth_by_copy()),
            );
        }
        assert_eq!(tuner.next().ways, [true, false, false, false]);
    }
}
