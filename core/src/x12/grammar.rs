//! A transaction set's description, indexed so that each segment finds its loop and columns at once.

use super::{
    segments::id,
    spec::{Element, Loop, Member, Need, Set, qualified},
};

pub struct Grammar {
    pub set: &'static Set,
    ids: Vec<u32>,
    /// For each segment, how many of its elements are looked at even if it stops before them.
    pub always: Vec<usize>,
    /// The root first, and each loop before those inside it.
    pub loops: Vec<Node>,
}

pub struct Node {
    pub rule: &'static Loop,
    /// For each segment, the members that it can be or open.
    pub routes: Vec<Vec<Route>>,
    /// The members that must be there.
    pub needed: Vec<usize>,
    /// The first member that is a loop. Segments after it end the inner loops.
    pub first_loop: usize,
}

#[derive(Clone, Copy)]
pub struct Route {
    pub member: usize,
    pub qualifier: &'static [u8],
    pub opens: Option<usize>,
    /// The segment belongs inside the loop that it opens, whose own opener is missing.
    pub implies: bool,
}

impl Grammar {
    pub fn new(set: &'static Set) -> Grammar {
        let ids = set.segments.iter().map(|rule| id(rule.0.as_bytes())).collect();
        let last_needed = |elements: &[Element]| {
            elements.iter().rposition(|it| !matches!(it.need, Need::Optional | Need::With(_))).map_or(0, |at| at + 1)
        };
        let always = set.segments.iter().map(|rule| last_needed(rule.1)).collect();
        let mut grammar = Grammar { set, ids, always, loops: Vec::new() };
        grammar.add(set.root);
        grammar
    }

    #[inline(always)]
    pub fn segment(&self, id: u32) -> Option<usize> {
        self.ids.iter().position(|&known| known == id)
    }

    /// For names in the description itself, which the tests show to be there.
    pub fn segment_named(&self, name: &'static str) -> usize {
        self.segment(id(qualified(name).0.as_bytes())).expect("the set defines each segment that it uses")
    }

    pub fn loop_named(&self, name: &str) -> usize {
        self.loops.iter().position(|node| node.rule.name == name).expect("the set defines each loop that it uses")
    }

    fn add(&mut self, rule: &'static Loop) -> usize {
        let (index, members) = (self.loops.len(), rule.members);
        self.loops.push(Node {
            rule,
            routes: vec![Vec::new(); self.ids.len()],
            needed: (0..members.len()).filter(|&at| members[at].1 != Need::Optional).collect(),
            first_loop: members.iter().position(|it| matches!(it.0, Member::Loop(_))).unwrap_or(members.len()),
        });
        for (member, (what, ..)) in members.iter().enumerate() {
            let (opens, implied) = match what {
                Member::Segment(_) => (None, &[][..]),
                Member::Loop(inner) => (Some(self.add(inner)), if inner.implied { inner.members } else { &[] }),
            };
            let inner = implied.iter().filter(|it| matches!(it.0, Member::Loop(_))).map(|it| (it.0.name(), true));
            for (name, implies) in [(what.name(), false)].into_iter().chain(inner) {
                let segment = self.segment_named(name);
                self.loops[index].routes[segment].push(Route { member, qualifier: qualified(name).1, opens, implies });
            }
        }
        index
    }
}

impl Member {
    /// The segment that it is or starts with.
    pub fn name(&self) -> &'static str {
        match self {
            Member::Segment(name) => name,
            Member::Loop(inner) => inner.opener,
        }
    }
}
