//! How a job is cut into chunks. A record holds its cut, so its work goes on without being planned again.

use serde::{Deserialize, Serialize};

use crate::engine::job::Portion;
use crate::engine::plan::{CountedMeasures, Explanation, Plan, SampleOutline};
use crate::engine::sample::SUMMAND_STREAM;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cut {
    /// Only for showing. It has no effect on the chunks.
    pub explanation: Explanation,
    pub work: CutWork,
    /// Groups of a sampled job's measures that are counted besides, each as a job of its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counted: Vec<Vec<usize>>,
    /// Groups of the job's [summands](crate::engine::summands) that are counted likewise. Its tallies leave them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub summands: Vec<Vec<usize>>,
    /// The techniques whose counts were abandoned before this plan was made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub abandoned: Vec<String>,
    /// The bytes that the plan's states were allowed.
    pub memory: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CutWork {
    /// The chunks of each part follow those of the part before.
    Count(Vec<PartCut>),
    Sample(SampleCut),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartCut {
    pub portions: Vec<Portion>,
    pub technique: String,
    /// Of the technique's order of cases.
    pub version: u32,
    pub arguments: Vec<u64>,
    pub chunks: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SampleCut {
    pub technique: String,
    pub outline: SampleOutline,
    /// The stream of the sampler that drew some of the chunks, when its own had gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub continued_in: Option<u32>,
}

/// The chunks of a whole job.
#[derive(Clone, Copy, Debug)]
pub struct Length {
    pub chunks: u64,
    /// The samples that the last chunk lacks.
    pub short_by: u64,
}

impl Cut {
    /// `chunks` has the number of chunks in each part of the plan.
    pub fn of(plan: &Plan, chunks: &[u64], memory: u64) -> Cut {
        let mut parts = Vec::new();
        for (part, &chunks) in plan.parts.iter().zip(chunks) {
            parts.push(PartCut {
                portions: part.portions.clone(),
                technique: part.technique.stored.to_owned(),
                version: part.technique.version,
                arguments: part.arguments.clone(),
                chunks,
            });
        }
        let work = match plan.sample.clone() {
            Some(outline) => {
                CutWork::Sample(SampleCut { technique: parts.remove(0).technique, outline, continued_in: None })
            }
            None => CutWork::Count(parts),
        };
        let indices = |groups: &[CountedMeasures]| groups.iter().map(|group| group.measures.clone()).collect();
        Cut {
            explanation: plan.explanation.clone(),
            work,
            counted: indices(&plan.apart.measures),
            summands: indices(&plan.apart.summands),
            abandoned: Vec::new(),
            memory,
        }
    }

    /// Whether each chunk of one has the sums of the same chunk of the other, so that their tallies may be joined.
    pub fn has_same_chunks(&self, other: &Cut) -> bool {
        let has_same_work = match (&self.work, &other.work) {
            (CutWork::Count(own), CutWork::Count(other)) => {
                own.len() == other.len() && own.iter().zip(other).all(|(own, other)| own.has_same_chunks(other))
            }
            (CutWork::Sample(own), CutWork::Sample(other)) => {
                own.technique == other.technique && own.outline == other.outline
            }
            _ => false,
        };
        has_same_work && self.summands == other.summands
    }

    /// The parts of a count. A sample has none.
    pub fn parts(&self) -> &[PartCut] {
        if let CutWork::Count(parts) = &self.work { parts } else { &[] }
    }

    pub fn sample(&self) -> Option<&SampleCut> {
        if let CutWork::Sample(sample) = &self.work { Some(sample) } else { None }
    }

    pub fn is_sample(&self) -> bool {
        self.sample().is_some()
    }

    /// The stream that the work belongs to. A count has none, unless it counts summands: earlier streams sample such a
    /// job.
    pub fn stream(&self) -> Option<u32> {
        match self.sample() {
            Some(sample) => Some(sample.outline.stream),
            None => (!self.summands.is_empty()).then_some(SUMMAND_STREAM),
        }
    }

    pub fn length(&self, samples: u64) -> Length {
        let Some(sample) = self.sample() else {
            let chunks = self.parts().iter().map(|part| part.chunks).fold(0, u64::saturating_add);
            return Length { chunks, short_by: 0 };
        };
        let chunk_size = sample.outline.chunk_size.get();
        Length { chunks: samples.div_ceil(chunk_size), short_by: (chunk_size - samples % chunk_size) % chunk_size }
    }

    /// The explanation, with a word on a change of sampler.
    pub fn explained(&self) -> Explanation {
        let mut explanation = self.explanation.clone();
        if let Some(stream) = self.sample().and_then(|sample| sample.continued_in) {
            explanation.reason += &format!(
                "; the sampler that began it has gone, so the rest was drawn in stream {stream} and no seed repeats it"
            );
        }
        explanation
    }
}

impl PartCut {
    pub fn has_technique_of(&self, other: &PartCut) -> bool {
        self.technique == other.technique && self.version == other.version
    }

    fn has_same_chunks(&self, other: &PartCut) -> bool {
        // A part of one chunk has the same sums by any technique.
        let is_cut_alike = self.chunks == 1 || self.has_technique_of(other) && self.arguments == other.arguments;
        self.portions == other.portions && self.chunks == other.chunks && is_cut_alike
    }
}
