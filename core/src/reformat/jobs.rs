//! Runs a program over a file's parts, side by side.

use super::{
    engine::{Converter, Engine, Losses, Room},
    program::Program,
    recipe::Recipe,
    sort::{self, Pile, Run},
    source::Source,
};
use crate::{
    export::assemble,
    fields::encoding::Encoding,
    findings::catalogue::reformat as say,
    frame::Part,
    host::{Attempt, Blob, Host, Input, Job, Result, run_jobs},
    limits::SORT_BYTES,
    verify::ranges::Walk,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const PIECE: usize = 4 << 20;
/// Jobs between two looks at the limit of a sort.
const WAVE: usize = 32;

/// What some records gave.
#[derive(Default, Serialize, Deserialize)]
pub struct Made {
    /// By output, its pieces and its records.
    outputs: Vec<(Vec<Blob>, u64)>,
    runs: Vec<Run>,
    pub losses: Losses,
}

impl Made {
    fn append(&mut self, mut later: Made) {
        self.outputs.resize(later.outputs.len().max(self.outputs.len()), Default::default());
        for (own, mut later) in self.outputs.iter_mut().zip(later.outputs) {
            own.0.append(&mut later.0);
            own.1 += later.1;
        }
        self.runs.append(&mut later.runs);
        self.losses.append(later.losses);
    }

    fn sorted_bytes(&self) -> u64 {
        self.runs.iter().map(Run::size).sum()
    }

    /// Whether an engine holds enough to hand over. Many outputs share more room, so that pieces stay large.
    #[inline]
    pub fn is_due(engine: &Engine) -> bool {
        engine.held >= PIECE.max(engine.outputs.len().min(1024) << 16)
    }

    pub async fn take(&mut self, host: &dyn Host, engine: &mut Engine<'_>) -> Result<()> {
        self.outputs.resize(engine.outputs.len(), Default::default());
        for ((pieces, count), (bytes, records)) in self.outputs.iter_mut().zip(&mut engine.outputs) {
            for piece in bytes.chunks(2 * PIECE) {
                pieces.push(host.store(piece).await?);
            }
            *count = *records;
            bytes.clear();
        }
        engine.held = 0;
        Ok(())
    }

    pub async fn finish(mut self, host: &dyn Host, mut engine: Engine<'_>) -> Result<Made> {
        self.take(host, &mut engine).await?;
        Ok(Made { losses: engine.into_losses(), ..self })
    }
}

/// Each output with its count of records, and what was lost on the way.
pub async fn run(
    host: &dyn Host,
    recipe: &Arc<Recipe>,
    program: &Program,
    source: &Source,
    parts: &[Part],
) -> Attempt<(Vec<(Blob, u64)>, Losses)> {
    // `STOPAFT` counts the accepted records of all the parts before.
    let shares: Vec<&[Part]> = parts.chunks(if program.stop.is_some() { parts.len().max(1) } else { 1 }).collect();
    let mut made = Made { outputs: vec![Default::default(); program.outputs.len()], ..Made::default() };
    let mut within = true;
    for wave in shares.chunks(WAVE) {
        let job = |parts: &&[Part]| Feeding { recipe: recipe.clone(), source: source.clone(), parts: parts.to_vec() };
        run_jobs(host, wave.iter().map(job)).await?.into_iter().for_each(|later| made.append(later));
        within = made.sorted_bytes() <= SORT_BYTES;
        if !within {
            break;
        }
    }
    let runs = std::mem::take(&mut made.runs);
    if within {
        run_jobs(host, sort::merges(host, recipe, &runs)).await?.into_iter().for_each(|later| made.append(later));
    }
    runs.iter().flat_map(|run| &run.pieces).for_each(|&piece| host.discard(piece));
    if !within {
        return Err(say::sort_limit(SORT_BYTES).into());
    }
    let mut outputs = Vec::new();
    for (pieces, count) in made.outputs {
        outputs.push((assemble(host, Vec::new(), pieces).await?, count));
    }
    Ok((outputs, made.losses))
}

/// Reads some parts into the outputs of a copy, or into the sorted runs of a sort.
#[derive(Serialize, Deserialize)]
pub struct Feeding {
    recipe: Arc<Recipe>,
    source: Source,
    parts: Vec<Part>,
}

impl Job for Feeding {
    const NAME: &'static str = "reformat";
    type Done = Made;

    fn reads(&self) -> Vec<Blob> {
        vec![self.source.blob()]
    }

    async fn run(self, host: &dyn Host) -> Result<Made> {
        let (program, blob) = (self.recipe.program()?, self.source.blob());
        let (mut engine, mut room, mut made) = (Engine::new(&program, &self.recipe), Room::default(), Made::default());
        let (mut records, mut pile) = (self.source.records(), Pile::new(&program));
        if !program.keys.is_empty() {
            pile.expect(self.parts.iter().map(|part| part.extent.len()).sum());
        }
        for part in &self.parts {
            let (mut input, mut cursor) = (Input::again(host, blob, part.extent), part.cursor.clone());
            let mut hungry = true;
            while !hungry || input.more().await? {
                let mut window = input.window();
                // After `STOPAFT` the part is still read to its end, which shows whether it has changed.
                if engine.has_stopped() || made.sorted_bytes() > SORT_BYTES {
                    window = window.skip(window.bytes.len());
                }
                hungry = records.each(&mut window, &mut cursor, |record, place, _| {
                    match engine.admit(record, place, &mut room) {
                        Some(record) if program.keys.is_empty() => engine.deliver(record, place),
                        Some(record) => pile.add(&mut engine, record, place.record),
                        None => {}
                    }
                    !(Made::is_due(&engine) || pile.is_full() || engine.has_stopped())
                });
                input.consume((window.offset - input.window().offset) as usize);
                if Made::is_due(&engine) {
                    made.take(host, &mut engine).await?;
                } else if pile.is_full() {
                    made.runs.extend(pile.take_run(host, blob.size).await?);
                }
            }
            if engine.has_stopped() {
                break;
            }
        }
        made.runs.extend(pile.take_run(host, blob.size).await?);
        made.finish(host, engine).await
    }
}

/// The bytes of the longest record, once it is in `encoding`.
pub async fn longest(host: &dyn Host, source: &Source, parts: &[Part], encoding: Encoding) -> Result<usize> {
    let jobs = parts.iter().map(|part| Measuring { source: source.clone(), part: part.clone(), encoding });
    Ok(run_jobs(host, jobs).await?.into_iter().max().unwrap_or(0))
}

#[derive(Serialize, Deserialize)]
pub struct Measuring {
    source: Source,
    part: Part,
    encoding: Encoding,
}

impl Job for Measuring {
    const NAME: &'static str = "measure";
    type Done = usize;

    fn reads(&self) -> Vec<Blob> {
        vec![self.source.blob()]
    }

    async fn run(self, host: &dyn Host) -> Result<usize> {
        let (mut converter, mut longest) = (Converter::new(self.source.encoding(), self.encoding), 0);
        self.source.visit(host, &self.part, |record, _| longest = converter.length(record).max(longest)).await?;
        Ok(longest)
    }
}
