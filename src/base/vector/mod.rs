//! Columns of values, and the choice of vector instructions at run time.
//!
//! Most kernels are ordinary Rust over whole columns, compiled once for each instruction set. Those that the compiler
//! vectorises badly are written on [`Lanes`]. Every path computes the same integers.

mod column;
mod lanes;
mod table;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::LazyLock;

pub use column::{Column, ROWS};
pub use lanes::{LANES, LaneKernel, Lanes};
pub use table::{LookupTable, SHORT_TABLE};

/// Asks the processor to bring a value into its cache, and does not wait for it.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    for line in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast::<i8>().wrapping_add(line)) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// The environment variable that caps the instruction set: `off`, `avx2` or `avx512`.
pub const VARIABLE: &str = "DEALODDS_VECTOR";

/// An instruction set that this processor has. Only detection makes one, which keeps [`Level::run`] safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
enum Instructions {
    Baseline,
    Avx2,
    Avx512,
}

impl Level {
    /// Every level that the processor has, the baseline first.
    pub fn available() -> Vec<Level> {
        #[cfg_attr(not(target_arch = "x86_64"), allow(unused_mut))]
        let mut levels = vec![Level(Instructions::Baseline)];
        #[cfg(target_arch = "x86_64")]
        {
            macro_rules! has {
                ($($feature:tt),*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
            }
            if has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt") {
                levels.push(Level(Instructions::Avx2));
                if has!("avx512f", "avx512bw", "avx512vl", "avx512dq", "avx512cd", "avx512bitalg") {
                    levels.push(Level(Instructions::Avx512));
                }
            }
        }
        levels
    }

    /// The best level that the processor has and [`VARIABLE`] allows, or `None` if the variable makes no sense.
    pub fn requested() -> Option<Level> {
        let cap = match std::env::var_os(VARIABLE).unwrap_or_default().to_str()? {
            "off" => Instructions::Baseline,
            "avx2" => Instructions::Avx2,
            "avx512" | "" => Instructions::Avx512,
            _ => return None,
        };
        Level::available().into_iter().rfind(|level| level.0 <= cap)
    }

    pub fn current() -> Level {
        static CURRENT: LazyLock<Level> = LazyLock::new(|| Level::requested().unwrap_or(Level(Instructions::Baseline)));
        *CURRENT
    }

    /// Runs `kernel` compiled for this level. The closure and all that it calls must be `#[inline(always)]` to gain.
    #[inline]
    #[allow(unsafe_code)]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn avx2<T>(kernel: impl FnOnce() -> T) -> T {
                kernel()
            }
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512dq,avx512cd,avx512bitalg")]
            fn avx512<T>(kernel: impl FnOnce() -> T) -> T {
                kernel()
            }
            match self.0 {
                // SAFETY: `available` makes this level only after it has detected every feature enabled above.
                Instructions::Avx2 => return unsafe { avx2(kernel) },
                // SAFETY: likewise.
                Instructions::Avx512 => return unsafe { avx512(kernel) },
                Instructions::Baseline => {}
            }
        }
        kernel()
    }

    pub fn run_lanes(self, kernel: impl LaneKernel) {
        self.run(
            #[inline(always)]
            || match self.0 {
                #[cfg(target_arch = "x86_64")]
                Instructions::Avx2 => kernel.run::<x86::Avx2>(),
                #[cfg(target_arch = "x86_64")]
                Instructions::Avx512 => kernel.run::<x86::Avx512>(),
                _ => kernel.run::<lanes::Portable>(),
            },
        );
    }
}
