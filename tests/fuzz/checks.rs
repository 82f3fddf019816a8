//! What must hold for any input. The targets in `.fuzz` call these too.

use morris_board::{Material, PerfectHash, Position, Record, Rules};
use morris_db::format::checksum;
use morris_db::storage::Mapped;
use morris_db::{Counts, Metric, Tablebase};
use morris_solver::files::{Encoder, TableImage};

/// Any text is refused, or is a position that prints, reads back and has playable moves.
pub fn position(input: &[u8]) {
    let Ok(position) = String::from_utf8_lossy(input).parse::<Position>() else { return };
    assert_eq!(position.to_string().parse(), Ok(position));
    let rules = Rules::default();
    for turn in position.moves(rules) {
        assert_eq!(position.play(rules, turn), Ok(position.after(rules, turn)));
    }
}

/// Any text is some games. Each without a fault is read back from its PGN, which then prints the same.
pub fn game(input: &[u8]) {
    let rules = Rules::default();
    for record in Record::read_all(&String::from_utf8_lossy(input), rules) {
        let pgn = record.to_string();
        if record.faults().next().is_none() {
            let again = Record::read_all(&pgn, rules);
            assert_eq!(
                again.iter().map(|again| (&again.game, &again.error)).collect::<Vec<_>>(),
                [(&record.game, &None)],
                "{pgn}"
            );
            assert_eq!(again[0].to_string(), pgn);
        }
    }
}

/// A sound table gives its values. One that has been edited gives them or an error, and cannot be
/// walked to its end. If the edits also mend its checksums it may give other values, but still
/// nothing panics.
///
/// The first byte of the input holds switches, and each four after it are an edit.
pub fn table(input: &[u8]) {
    const TABLE: Material = Material { mover: 2, opponent: 2, mover_hand: 7, opponent_hand: 7 };
    let Some((&switches, edits)) = input.split_first() else { return };
    let metric = Metric::ALL[usize::from(switches & 1)];
    let mends = switches & 2 != 0;
    let hash = PerfectHash::new(TABLE).unwrap();
    // The second page of outcomes is even.
    let outcome = |index: u64| if index < 4096 { index * index / 999 % 3 } else { 0 };
    let code = |index| outcome(index) as u8 + u8::from(metric == Metric::Distance);

    let codes: Vec<u8> = (0..hash.classes()).map(code).collect();
    let stretches = vec![Encoder::new().unwrap().encode(metric, &codes).unwrap()];
    let mut sound = Vec::new();
    TableImage::new(TABLE, metric, stretches, Counts::default(), None)
        .write(Rules::default(), &mut sound)
        .unwrap();
    let mut bytes = edited(sound.clone(), edits);
    if mends {
        mend_checksums(&mut bytes, metric, codes.len().div_ceil(metric.page_len()));
    }
    let is_sound = bytes == sound;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(format!("{TABLE}.{}", metric.extension())), bytes).unwrap();

    for opened in [Tablebase::open(&folder), Tablebase::from_storage(Mapped::new(folder.path()))] {
        let Ok(tables) = opened else {
            assert!(!is_sound, "a sound file does not open");
            continue;
        };
        if let Ok(Some(summary)) = tables.folder().summary(TABLE) {
            assert_eq!(summary.classes().total(), hash.classes());
            assert!(summary.longest_win().is_none_or(|position| position.material() == TABLE));
        }
        let indexes = (0..hash.classes()).step_by(101);
        let positions = indexes.clone().map(|index| hash.position(index).unwrap());
        for (index, value) in indexes.zip(tables.values_in(positions, metric)) {
            let is_right =
                value.map_or(!is_sound, |value| Some(value) == metric.value(code(index)));
            assert!(is_right || mends && !is_sound);
        }
        let is_whole = tables.entries(TABLE).is_ok_and(|mut walk| walk.all(|entry| entry.is_ok()));
        assert!(is_whole == is_sound || mends && !is_sound);
    }
}

/// Recomputes the lengths and the checksums of a file, as `docs/file-format.md` gives them.
fn mend_checksums(bytes: &mut [u8], metric: Metric, pages: usize) {
    let header = 120 + (8 << metric.bits());
    let Some(stored) = bytes.len().checked_sub(header + 8 * pages + 4) else { return };
    let first_page = bytes.len() - stored;
    let number = |bytes: &[u8], at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap());
    bytes[104..112].copy_from_slice(&(stored as u64).to_le_bytes());
    bytes[first_page - 4..first_page].copy_from_slice(&(stored as u32).to_le_bytes());
    for page in 0..pages {
        let entry = header + 8 * page;
        let own = number(bytes, entry) as usize..number(bytes, entry + 8) as usize;
        if let Some(own) = bytes[first_page..].get(own).filter(|own| !own.is_empty()) {
            let sum = checksum(own) as u32 ^ number(bytes, 96) ^ page as u32;
            bytes[entry + 4..entry + 8].copy_from_slice(&sum.to_le_bytes());
        }
    }
    for (covered, at, len) in [(0..12, 12, 4), (0..header - 8, header - 8, 8)] {
        let sum = checksum(&bytes[covered]).to_le_bytes();
        bytes[at..][..len].copy_from_slice(&sum[..len]);
    }
}

const PACK: &[u8] = include_bytes!("../../crates/db/tests/data/format-3/three.pack");

/// As [`table`], for a pack. The first byte of the input chooses what is edited: the file as it
/// is; or the directory, a table's model and index, or its first page, with the checksums mended.
pub fn pack(input: &[u8]) {
    let Some((&choice, edits)) = input.split_first() else { return };
    let bytes = match choice % 4 {
        0 => edited(PACK.to_vec(), edits),
        part => rebuilt(usize::from(choice / 4), part, edits),
    };
    let is_sound = bytes == PACK;
    let is_mended = choice % 4 > 0;
    let Ok(tables) = Tablebase::from_bytes(bytes) else {
        return assert!(!is_sound, "a sound pack does not open");
    };
    static SOUND: std::sync::LazyLock<Tablebase> =
        std::sync::LazyLock::new(|| Tablebase::from_bytes(PACK).unwrap());
    for table in SOUND.rules().tables() {
        let hash = PerfectHash::new(table).unwrap();
        // Deep searches would take all the time, and read the same tables.
        if matches!(table.mover_hand + table.opponent_hand, 0 | 1 | 5) {
            let position = hash.position(edits.len() as u64 % hash.classes()).unwrap();
            let value = tables.value(&position);
            let _ = tables.folder().summary(table);
            assert!(
                value.map_or(!is_sound, |value| is_mended
                    || value == SOUND.value(&position).unwrap())
            );
        }
    }
}

/// The fixture with one part edited, laid out again as `docs/pack-format.md` says.
fn rebuilt(section: usize, part: u8, edits: &[u8]) -> Vec<u8> {
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |sum, &byte| sum << 8 | usize::from(byte));
    let frame = |decoded: &[u8], fields: &mut [u8]| {
        let frame = zstd::bulk::compress(decoded, 1).unwrap();
        let lengths = [frame.len(), decoded.len()].map(|len| (len as u32).to_le_bytes());
        fields[..16]
            .copy_from_slice(&[&lengths.concat()[..], &checksum(&frame).to_le_bytes()].concat());
        frame
    };
    let mut directory = zstd::decode_all(&PACK[number(&PACK[16..24])..]).unwrap();
    let count = number(&directory[..4]);
    let mut rest = &PACK[48..];
    let mut bytes = PACK[..48].to_vec();
    for (at, entry) in directory[4..].chunks_mut(30).take(count).enumerate() {
        let mut head = zstd::decode_all(rest.split_off(..number(&entry[6..10])).unwrap()).unwrap();
        let mut pages = rest.split_off(..number(&entry[22..30])).unwrap().to_vec();
        if at == section % count && part == 2 {
            head = edited(head, edits);
        } else if at == section % count && part == 3 {
            let hash = PerfectHash::new(Material {
                mover: entry[0],
                opponent: entry[1],
                mover_hand: entry[2],
                opponent_hand: entry[3],
            });
            let index = head.len() - 4 * hash.unwrap().classes().div_ceil(32 << entry[5]) as usize;
            let len = number(&head[index..][..4]) - 4;
            let mut page = edited(pages[..len].to_vec(), edits);
            page.resize(len, u8::MAX);
            page.extend((checksum(&page) as u32).to_le_bytes());
            pages[..page.len()].copy_from_slice(&page);
        }
        bytes.extend(frame(&head, &mut entry[6..]));
        bytes.extend(pages);
    }
    let directory = if part == 1 { edited(directory, edits) } else { directory };
    let start = bytes.len() as u64;
    let last = frame(&directory, &mut bytes[24..]);
    bytes[16..24].copy_from_slice(&start.to_le_bytes());
    let sum = checksum(&bytes[..40]).to_le_bytes();
    bytes[40..48].copy_from_slice(&sum);
    [bytes, last].concat()
}

/// Each four bytes of `edits` cut, insert or overwrite at some place.
fn edited(mut bytes: Vec<u8>, edits: &[u8]) -> Vec<u8> {
    for &[kind, low, high, value] in edits.as_chunks().0 {
        let at = usize::from(u16::from_le_bytes([low, high])) % (bytes.len() + 1);
        match kind % 16 {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, value),
            _ => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte = value),
        }
    }
    bytes
}
