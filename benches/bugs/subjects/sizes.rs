//! Containers and encodings that change their ways past some size, or on some byte.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use self::Bug::*;
use super::Properties;
use crate::property::{Trigger::*, property};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    SpillLosesNewItem,
    MergeTakesRightOnTies,
    BitsShareFirstWord,
    FullLastBatchUnsent,
    NextPageRepeatsKey,
    ShortMapHolds16,
    ShortTextHolds32,
    LengthFitsOneByte,
    RunCountWraps,
    SumNeverReduced,
    LastBlockOf1024Only,
    EscapeByteUnescaped,
    ChecksumBeforeCompression,
    ChecksumOfZeroMeansNone,
}

fn small_vector_keeps_items(bug: Bug, items: Vec<u32>) {
    let (mut inline, mut held, mut heap) = ([0; 16], 0, Vec::new());
    for &item in &items {
        if !heap.is_empty() {
            heap.push(item);
        } else if held < inline.len() {
            inline[held] = item;
            held += 1;
        } else {
            heap.extend(inline);
            heap.extend((bug != SpillLosesNewItem).then_some(item));
        }
    }
    assert_eq!(if heap.is_empty() { &inline[..held] } else { &heap }, items);
}

/// By insertion up to 20 entries, and by merging beyond.
fn sort(bug: Bug, entries: &[(u32, u8)]) -> Vec<(u32, u8)> {
    if entries.len() <= 20 {
        return entries.iter().fold(Vec::new(), |mut sorted, &entry| {
            sorted.insert(sorted.partition_point(|held| held.0 <= entry.0), entry);
            sorted
        });
    }
    let (left, right) = entries.split_at(entries.len() / 2);
    let is_first = |a: &(u32, u8), b: &(u32, u8)| match bug {
        MergeTakesRightOnTies => a.0 < b.0,
        _ => a.0 <= b.0,
    };
    sort(bug, left).into_iter().merge_by(sort(bug, right), is_first).collect()
}

fn sorts_stably(bug: Bug, entries: Vec<(u32, u8)>) {
    itertools::assert_equal(&sort(bug, &entries), entries.iter().sorted_by_key(|entry| entry.0));
}

fn packs_bits(bug: Bug, flags: Vec<bool>) {
    let mut words = vec![0u64; flags.len().div_ceil(64)];
    for at in flags.iter().positions(|&flag| flag) {
        words[if bug == BitsShareFirstWord { 0 } else { at / 64 }] |= 1 << (at % 64);
    }
    itertools::assert_equal((0..flags.len()).map(|at| words[at / 64] >> (at % 64) & 1 == 1), flags);
}

fn batches_send_everything(bug: Bug, items: Box<[u16]>) {
    let (mut sent, mut batch) = (Vec::new(), Vec::new());
    for &item in &items {
        if batch.len() == 50 {
            sent.append(&mut batch);
        }
        batch.push(item);
    }
    if bug != FullLastBatchUnsent || !items.len().is_multiple_of(50) {
        sent.append(&mut batch);
    }
    assert_eq!(sent, *items);
}

fn pages_list_each_key_once(bug: Bug, keys: BTreeSet<u64>) {
    let mut listed = keys.iter().take(100).collect_vec();
    let mut is_full = listed.len() == 100;
    while is_full {
        let rest = keys.range(*listed[listed.len() - 1]..);
        let page = rest.skip(usize::from(bug != NextPageRepeatsKey)).take(100).collect_vec();
        is_full = page.len() == 100;
        listed.extend(page);
    }
    itertools::assert_equal(listed, &keys);
}

/// A length below `short` shares a byte with the tag. A longer one follows in four bytes.
fn header(length: usize, short: usize, is_off_by_one: bool) -> Vec<u8> {
    match length < short + usize::from(is_off_by_one) {
        true => vec![(length % short) as u8],
        false => [0xFF].into_iter().chain((length as u32).to_le_bytes()).collect(),
    }
}

fn length_in(header: &[u8]) -> usize {
    match *header {
        [0xFF, a, b, c, d] => u32::from_le_bytes([a, b, c, d]) as usize,
        _ => header[0].into(),
    }
}

fn map_header_round_trips(bug: Bug, map: HashMap<u32, bool>) {
    assert_eq!(length_in(&header(map.len(), 16, bug == ShortMapHolds16)), map.len());
}

fn text_header_round_trips(bug: Bug, text: String) {
    assert_eq!(length_in(&header(text.len(), 32, bug == ShortTextHolds32)), text.len());
}

fn frame_round_trips(bug: Bug, payload: Vec<u8>) {
    let width = if bug == LengthFitsOneByte { 1 } else { 4 };
    let frame = [&payload.len().to_le_bytes()[..width], &payload].concat();
    let (length, rest) = frame.split_at(width);
    let length = length.iter().rfold(0, |high, &byte| high << 8 | usize::from(byte));
    assert_eq!(rest[..length], payload);
}

/// Pairs of a count and a byte.
fn compress(bug: Bug, bytes: &[u8]) -> Vec<u8> {
    let longest = if bug == RunCountWraps { usize::MAX } else { 255 };
    let runs = bytes.chunk_by(u8::eq).flat_map(|run| run.chunks(longest));
    runs.flat_map(|run| [run.len() as u8, run[0]]).collect()
}

fn expand(runs: &[u8]) -> Vec<u8> {
    runs.chunks(2).flat_map(|run| std::iter::repeat_n(run[1], run[0].into())).collect()
}

fn runs_round_trip(bug: Bug, bytes: Vec<u8>) {
    assert_eq!(expand(&compress(bug, &bytes)), bytes);
}

/// The sum of the bytes, modulo 255.
fn checksum(bug: Bug, bytes: &[u8]) -> u8 {
    let block = if bug == SumNeverReduced { usize::MAX } else { 256 };
    let add = |sum: u16, &byte: &u8| sum.wrapping_add(byte.into());
    bytes.chunks(block).fold(0, |sum, block| block.iter().fold(sum, add) % 255) as u8
}

fn sums(bug: Bug, bytes: Vec<u8>) {
    let sum: u64 = bytes.iter().copied().map(u64::from).sum();
    assert_eq!(u64::from(checksum(bug, &bytes)), sum % 255);
}

fn copies_in_blocks(bug: Bug, text: String) {
    let mut copy: Vec<u8> = Vec::new();
    for block in text.as_bytes().chunks(1024) {
        if bug == LastBlockOf1024Only {
            copy.clear();
        }
        copy.extend(block);
    }
    assert_eq!(copy, text.as_bytes());
}

fn slip_round_trips(bug: Bug, bytes: Vec<u8>) {
    let mut line = bytes.iter().flat_map(|&byte| match byte {
        0xC0 => vec![0xDB, 0xDC],
        0xDB if bug != EscapeByteUnescaped => vec![0xDB, 0xDD],
        _ => vec![byte],
    });
    let read = std::iter::from_fn(|| match line.next()? {
        0xDB => Some(if line.next()? == 0xDC { 0xC0 } else { 0xDB }),
        byte => Some(byte),
    });
    assert_eq!(read.collect_vec(), bytes);
}

fn packet_round_trips(bug: Bug, (payload, compresses, checks): (Vec<u8>, bool, bool)) {
    let body = if compresses { compress(bug, &payload) } else { payload.clone() };
    let summed = if bug == ChecksumBeforeCompression { &payload } else { &body };
    let sum = checks.then(|| checksum(bug, summed) ^ 0xA5);
    let sum = sum.filter(|&sum| sum != 0 || bug != ChecksumOfZeroMeansNone);

    assert!(!checks || sum == Some(checksum(bug, &body) ^ 0xA5));
    assert_eq!(if compresses { expand(&body) } else { body }, payload);
}

pub(super) fn all() -> Properties {
    let ties = (0..21).map(|value| (0, value)).collect();
    let sixteen = (0..16).map(|key| (key, true)).collect();
    vec![
        property(small_vector_keeps_items, [(SpillLosesNewItem, Size, vec![0; 17])]),
        property(sorts_stably, [(MergeTakesRightOnTies, Size, ties)]),
        property(packs_bits, [(BitsShareFirstWord, Size, vec![true; 65])]),
        property(batches_send_everything, [(FullLastBatchUnsent, Size, [0; 50].into())]),
        property(pages_list_each_key_once, [(NextPageRepeatsKey, Size, (0..100).collect())]),
        property(map_header_round_trips, [(ShortMapHolds16, Size, sixteen)]),
        property(text_header_round_trips, [(ShortTextHolds32, Size, "a".repeat(32))]),
        property(frame_round_trips, [(LengthFitsOneByte, Size, vec![0; 256])]),
        property(runs_round_trip, [(RunCountWraps, Size, vec![0; 256])]),
        property(sums, [(SumNeverReduced, Size, vec![255; 258])]),
        property(copies_in_blocks, [(LastBlockOf1024Only, Size, "a".repeat(1025))]),
        property(slip_round_trips, [(EscapeByteUnescaped, Chance, vec![0xDB])]),
        property(
            packet_round_trips,
            [
                (ChecksumBeforeCompression, Options, (vec![1], true, true)),
                (ChecksumOfZeroMeansNone, Chance, (vec![0xA5], false, true)),
            ],
        ),
    ]
}
