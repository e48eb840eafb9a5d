//! Lanes in AVX2 and AVX-512 registers.
//!
//! SAFETY: the two types cannot be named outside `vector`, which hands them to a kernel only after it has detected the
//! instructions that they use. None of those instructions touches memory.

#![allow(unsafe_code)]

use std::arch::x86_64::{self as arch, __m256i, __m512i};

use bytemuck::cast;

use super::column::Column;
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
    sub |a, b| arch::_mm256_sub_epi16(a, b),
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
    sub |a, b| arch::_mm512_sub_epi16(a, b),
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

/// The entries that one shuffle chooses among.
const LINE: usize = 16;

/// A table as AVX2 can look it up: that shuffles only bytes, sixteen at a time.
#[derive(Debug)]
pub(super) struct ByteTables {
    form: Form,
    /// Of the low and of the high bytes, or else of the nibbles alone.
    tables: [ByteTable; 2],
}

/// The fewer bytes a table needs, the fewer shuffles it takes.
#[derive(Clone, Copy, Debug)]
enum Form {
    /// From the last entry of the first line on, all are equal.
    OneLine,
    /// Each byte has an entry of the first half, and above it one of the second.
    Nibbles,
    Bytes,
    Words,
}

impl ByteTables {
    pub(super) fn new(entries: &[u16; 256]) -> ByteTables {
        let form = match entries.iter().fold(0, |all, entry| all | entry) {
            _ if entries[LINE..].iter().all(|&entry| entry == entries[LINE - 1]) => Form::OneLine,
            ..=0xf => Form::Nibbles,
            0x10..=0xff => Form::Bytes,
            _ => Form::Words,
        };
        let low = match form {
            Form::Nibbles => std::array::from_fn(|at| (entries[at % 128] | entries[128 + at % 128] << 4) as u8),
            _ => entries.map(|entry| entry as u8),
        };
        ByteTables { form, tables: [low, entries.map(|entry| (entry >> 8) as u8)].map(ByteTable::new) }
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn look_up(&self, at: &Column<u16>, out: &mut Column<u16>) {
        let ([low, high], zero) = (&self.tables, arch::_mm256_setzero_si256());
        match self.form {
            Form::OneLine => in_bytes(at, out, |at| {
                let at = arch::_mm256_min_epu8(at, arch::_mm256_set1_epi8(LINE as i8 - 1));
                [arch::_mm256_shuffle_epi8(low.0[0], at), arch::_mm256_shuffle_epi8(high.0[0], at)]
            }),
            Form::Nibbles => in_bytes(at, out, |at| {
                let both = low.half(0, at);
                let nibble = arch::_mm256_blendv_epi8(both, arch::_mm256_srli_epi16::<4>(both), at);
                [arch::_mm256_and_si256(nibble, arch::_mm256_set1_epi8(0xf)), zero]
            }),
            Form::Bytes => in_bytes(at, out, |at| [low.get(at), zero]),
            Form::Words => in_bytes(at, out, |at| [low.get(at), high.get(at)]),
        }
    }
}

/// `entries` gets the low bytes of some rows, and gives the low and the high bytes of their results.
#[inline]
#[target_feature(enable = "avx2")]
fn in_bytes(at: &Column<u16>, out: &mut Column<u16>, entries: impl Fn(__m256i) -> [__m256i; 2]) {
    for (out, at) in out.blocks_mut().iter_mut().zip(at.blocks()) {
        let ([first, second], byte): ([__m256i; 2], _) = (cast(*at), arch::_mm256_set1_epi16(0xff));
        let at = arch::_mm256_packus_epi16(arch::_mm256_and_si256(first, byte), arch::_mm256_and_si256(second, byte));
        let [low, high] = entries(at);
        *out = cast([arch::_mm256_unpacklo_epi8(low, high), arch::_mm256_unpackhi_epi8(low, high)]);
    }
}

/// 256 bytes as two halves of eight lines. A shuffle reads one line, and gives zero for a negative index. Each line is
/// kept XOR the one before it, so that the lines up to the one wanted add up to that one.
#[derive(Debug)]
struct ByteTable([__m256i; 16]);

impl ByteTable {
    fn new(bytes: [u8; 256]) -> ByteTable {
        let plain: [u128; 16] = cast(bytes);
        ByteTable(std::array::from_fn(|line| {
            let before = if line % 8 == 0 { 0 } else { plain[line - 1] };
            cast([plain[line] ^ before; 2])
        }))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn get(&self, at: __m256i) -> __m256i {
        arch::_mm256_blendv_epi8(self.half(0, at), self.half(1, at), at)
    }

    /// The entries of one half, at the low seven bits.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn half(&self, half: usize, at: __m256i) -> __m256i {
        let mut in_line = arch::_mm256_and_si256(at, arch::_mm256_set1_epi8(0x7f));
        let mut entries = arch::_mm256_setzero_si256();
        for line in 0..8 {
            entries = arch::_mm256_xor_si256(entries, arch::_mm256_shuffle_epi8(self.0[8 * half + line], in_line));
            in_line = arch::_mm256_sub_epi8(in_line, arch::_mm256_set1_epi8(LINE as i8));
        }
        entries
    }
}
