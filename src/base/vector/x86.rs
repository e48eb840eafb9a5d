//! Lanes in AVX2 and AVX-512 registers.
//!
//! SAFETY: the two types cannot be named outside `vector`, which hands them to a kernel only after it has detected the
//! instructions that they use. None of those instructions touches memory.

#![allow(unsafe_code)]

use std::arch::x86_64::{self as arch, __m128i, __m256i, __m512i};

use bytemuck::cast;

use super::Column;
use super::lanes::{LANES, Lanes};

#[derive(Clone, Copy)]
pub(super) struct Avx2([__m256i; 2]);

#[derive(Clone, Copy)]
pub(super) struct Avx512([__m512i; 1]);

/// Applies `$body` to each register of both operands. A closure would lose the caller's target features.
macro_rules! each_register {
    ([$($at:tt),*], $left:expr, $right:expr, |$a:ident, $b:pat_param| $body:expr) => {
        Self([$({
            let ($a, $b) = ($left.0[$at], $right.0[$at]);
            // SAFETY: see the top of the file.
            unsafe { $body }
        }),*])
    };
}

macro_rules! lanes {
    ($type:ty, $registers:tt, $shift_left:ident, $shift_right:ident, bit |$lane:ident| $bit:expr, $($name:ident |$a:ident, $b:ident| $body:expr,)*) => {
        impl Lanes for $type {
            $(
                #[inline(always)]
                fn $name(self, other: Self) -> Self {
                    each_register!($registers, self, other, |$a, $b| $body)
                }
            )*

            #[inline(always)]
            fn load(lanes: &[u16; LANES]) -> Self {
                Self(cast(*lanes))
            }

            #[inline(always)]
            fn store(self) -> [u16; LANES] {
                cast(self.0)
            }

            #[inline(always)]
            fn bit(self) -> Self {
                let low = self.and(Self::splat(15));
                each_register!($registers, low, low, |$lane, _| $bit)
            }

            #[inline(always)]
            fn shift_left_64(self, bits: u32) -> Self {
                each_register!($registers, self, self, |a, _| arch::$shift_left(a, arch::_mm_cvtsi32_si128(bits as i32)))
            }

            #[inline(always)]
            fn shift_right_64(self, bits: u32) -> Self {
                each_register!($registers, self, self, |a, _| arch::$shift_right(a, arch::_mm_cvtsi32_si128(bits as i32)))
            }
        }
    };
}

lanes! {
    Avx2, [0, 1], _mm256_sll_epi64, _mm256_srl_epi64,
    // AVX2 cannot shift 16-bit lanes apart, so each byte of the result is looked up; the high one eight entries on.
    bit |lane| {
        let bytes = arch::_mm256_xor_si256(arch::_mm256_or_si256(lane, arch::_mm256_slli_epi16::<8>(lane)), arch::_mm256_set1_epi16(0x0800));
        arch::_mm256_shuffle_epi8(cast([0x8040_2010_0804_0201_u64, 0, 0x8040_2010_0804_0201, 0]), bytes)
    },
    add |a, b| arch::_mm256_add_epi16(a, b),
    saturating_sub |a, b| arch::_mm256_subs_epu16(a, b),
    mul_low |a, b| arch::_mm256_mullo_epi16(a, b),
    mul_high |a, b| arch::_mm256_mulhi_epu16(a, b),
    and |a, b| arch::_mm256_and_si256(a, b),
    or |a, b| arch::_mm256_or_si256(a, b),
    xor |a, b| arch::_mm256_xor_si256(a, b),
    less |a, b| arch::_mm256_cmpgt_epi16(b, a),
    equal |a, b| arch::_mm256_cmpeq_epi16(a, b),
    add_64 |a, b| arch::_mm256_add_epi64(a, b),
}

lanes! {
    Avx512, [0], _mm512_sll_epi64, _mm512_srl_epi64,
    bit |lane| arch::_mm512_sllv_epi16(arch::_mm512_set1_epi16(1), lane),
    add |a, b| arch::_mm512_add_epi16(a, b),
    saturating_sub |a, b| arch::_mm512_subs_epu16(a, b),
    mul_low |a, b| arch::_mm512_mullo_epi16(a, b),
    mul_high |a, b| arch::_mm512_mulhi_epu16(a, b),
    and |a, b| arch::_mm512_and_si512(a, b),
    or |a, b| arch::_mm512_or_si512(a, b),
    xor |a, b| arch::_mm512_xor_si512(a, b),
    less |a, b| arch::_mm512_movm_epi16(arch::_mm512_cmplt_epi16_mask(a, b)),
    equal |a, b| arch::_mm512_movm_epi16(arch::_mm512_cmpeq_epi16_mask(a, b)),
    add_64 |a, b| arch::_mm512_add_epi64(a, b),
}

/// The table fills eight registers. Each pair answers for the low six bits, and the next two bits choose the pair.
#[target_feature(enable = "avx512f,avx512bw")]
pub(super) fn permute_256(table: &[u16; 256], at: &Column<u16>, out: &mut Column<u16>) {
    let table: [__m512i; 8] = cast(*table);
    for (out, at) in out.blocks_mut().iter_mut().zip(at.as_chunks::<LANES>().0) {
        let at: __m512i = cast(*at);
        let pair = |pair: usize| arch::_mm512_permutex2var_epi16(table[2 * pair], at, table[2 * pair + 1]);
        let has = |bit: i16| arch::_mm512_test_epi16_mask(at, arch::_mm512_set1_epi16(bit));
        let half = |half: usize| arch::_mm512_mask_blend_epi16(has(64), pair(2 * half), pair(2 * half + 1));
        *out = cast(arch::_mm512_mask_blend_epi16(has(128), half(0), half(1)));
    }
}

/// AVX2 shuffles only bytes, so the low and the high bytes are looked up apart. Most tables have no high ones.
#[target_feature(enable = "avx2")]
pub(super) fn shuffle_256(table: &[u16; 256], at: &Column<u16>, out: &mut Column<u16>) {
    let has_high_bytes = table.iter().fold(0, |all, entry| all | entry) > 0xff;
    let (low, high) = (ByteTable::new(table, 0), has_high_bytes.then(|| ByteTable::new(table, 8)));
    for (out, at) in out.blocks_mut().iter_mut().zip(at.as_chunks::<LANES>().0) {
        let ([first, second], byte): ([__m256i; 2], _) = (cast(*at), arch::_mm256_set1_epi16(0xff));
        let at = arch::_mm256_packus_epi16(arch::_mm256_and_si256(first, byte), arch::_mm256_and_si256(second, byte));
        let high = match &high {
            Some(high) => high.get(at),
            None => arch::_mm256_setzero_si256(),
        };
        let low = low.get(at);
        *out = cast([arch::_mm256_unpacklo_epi8(low, high), arch::_mm256_unpackhi_epi8(low, high)]);
    }
}

/// 256 bytes as two halves of eight rows. A shuffle reads one row, and gives zero for a negative index. Each row is kept
/// XOR the one before it, so that the rows up to the one wanted add up to that one.
struct ByteTable([__m256i; 16]);

impl ByteTable {
    #[target_feature(enable = "avx2")]
    fn new(table: &[u16; 256], shift: u32) -> ByteTable {
        let plain: [__m128i; 16] = cast(table.map(|entry| (entry >> shift) as u8));
        ByteTable(std::array::from_fn(|row| {
            let before = if row % 8 == 0 { arch::_mm_setzero_si128() } else { plain[row - 1] };
            arch::_mm256_broadcastsi128_si256(arch::_mm_xor_si128(plain[row], before))
        }))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn get(&self, at: __m256i) -> __m256i {
        let mut in_row = arch::_mm256_and_si256(at, arch::_mm256_set1_epi8(0x7f));
        let [mut lower, mut upper] = [arch::_mm256_setzero_si256(); 2];
        for row in 0..8 {
            lower = arch::_mm256_xor_si256(lower, arch::_mm256_shuffle_epi8(self.0[row], in_row));
            upper = arch::_mm256_xor_si256(upper, arch::_mm256_shuffle_epi8(self.0[8 + row], in_row));
            in_row = arch::_mm256_sub_epi8(in_row, arch::_mm256_set1_epi8(16));
        }
        arch::_mm256_blendv_epi8(lower, upper, at)
    }
}
