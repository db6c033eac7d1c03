//! Recovers the path: at each step the owners give the leader the chunk that first reached a state.

use std::ops::Range;

use super::Part;
use super::shard::Shard;
use crate::limits::Halt;
use crate::search::Word;
use crate::search::breadth_first::origins::first_parent;
use crate::search::distributed::{LEADER, Lifetime, Member, Serial};

impl Part<'_> {
    /// The leader gets the states from a serial back to the start, which is left out.
    pub(super) fn states_back_from(mut self, member: &mut Member, mut serial: Serial) -> Result<Vec<Word>, Halt> {
        let mut states = Vec::new();
        let Some(search) = self.search.take() else {
            while self.gather(member, 0..0)? {}
            return Ok(states);
        };
        search.has_met_goal = true;
        search.begin_run(self.waiting.start as usize, self.made as usize);
        let stride = Shard::HEADER + member.width;
        self.gather(member, serial..serial + 1)?;
        let mut index = 0;
        while serial > 0 {
            member.watch.poll()?;
            states.extend_from_slice(&self.chunk.records[index * stride..][Shard::HEADER..stride]);
            let parents = search.origins.run_before(serial as usize);
            self.gather(member, parents.start as Serial..parents.end as Serial)?;
            let candidates = self.chunk.records.chunks_exact(stride).map(|record| &record[Shard::HEADER..]);
            index = first_parent(&mut member.generator, candidates, &states[states.len() - member.width..])?;
            serial = self.chunk.records[index * stride];
        }
        self.gather(member, 0..0)?;
        Ok(states)
    }

    /// Deals the leader the states that it asks for, and says whether it has asked for any.
    fn gather(&mut self, member: &mut Member, wanted: Range<Serial>) -> Result<bool, Halt> {
        member.broadcast(&[wanted.start, wanted.end])?;
        let wanted = member.mail[LEADER][0]..member.mail[LEADER][1];
        member.clear_mail();
        self.shard.post(member, LEADER, wanted.clone());
        member.deal(Shard::HEADER, Lifetime::Search, &mut self.chunk)?;
        Ok(!wanted.is_empty())
    }
}
