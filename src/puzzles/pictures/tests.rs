use super::*;
use crate::puzzles::cards::turned;

#[test]
fn every_picture_is_one_line_that_describes_the_known_answers() {
    let facts: [&[&str]; 7] = [
        &["0159", "reads 6510"],
        &["3 reads as nothing", "6 reads as 9"],
        &[
            "51 cards",
            "7 cards",
            "42 pair up",
            "21 cards",
            "In all, 79 cards",
        ],
        &[
            "Turn 9 says 4, because 0 came on turns 4 and 8, 4 apart",
            "Turn 10 says 0, because 4 was new",
        ],
        &["the last is 517"],
        &["The 12 ways", "123−45−67+89", "−1+2−3+4+5+6+78+9."],
        &["9: 46 ways; 100: 12 ways; 211: no way"],
    ];
    assert_eq!(ALL.len(), facts.len());
    for ((name, draw), facts) in ALL.iter().zip(facts) {
        let html = draw().unwrap().0;
        assert!(!html.contains('\n') && !html.contains(" id=\""), "{name}");
        let (_, label) = html.split_once("role=\"img\" aria-label=\"").unwrap();
        let (description, _) = label.split_once('"').unwrap();
        for fact in facts {
            assert!(description.contains(fact), "{name}: {description}");
        }
    }
}

#[test]
fn the_drawn_digits_turn_as_the_puzzle_says() {
    let opposite = |segment| b"defabcg"[usize::from(segment - b'a')];
    for (digit, lit) in segments::LIT.iter().enumerate() {
        let mut rotated: Vec<_> = lit.bytes().map(opposite).collect();
        rotated.sort_unstable();
        let reads = match &rotated[..] {
            // A one moves to the other side of its cell.
            b"ef" => Some(1),
            _ => (segments::LIT.iter()).position(|lit| lit.as_bytes() == rotated),
        };
        assert_eq!(
            reads.map(|digit| digit.to_string()),
            turned(&digit.to_string())
        );
    }
}
