//! Holds a file to its control files, and to any figures in its flag.

mod claims;
pub mod digest;
mod moments;
mod total;

pub use total::Summing;

use super::Verified;
use crate::{
    fields::{decimal::Decimal, encoding::Encoding, guess},
    findings::{
        Finding, Severity,
        catalogue::{control as say, drop},
        list, quoted,
    },
    frame::content::Content,
    host::{Extent, Host, Result, Stage, read_all},
    layout, limits,
    plan::{
        Companion,
        profile::{Counts, Profile},
    },
    report::{Agreement, Figure},
};
use claims::{Claim, Claims};

/// Adds the findings and figures of each companion. The file becomes vouched for only if all that they say is proved.
pub async fn apply(
    host: &dyn Host,
    companions: &[Companion],
    content: &Content,
    verified: &mut Verified,
    profile: &Profile,
) -> Result<()> {
    // A control file's figures would only repeat the fault of a file that cannot be read to its end.
    let readable = verified.extents.iter().all(|extent| extent.digest.is_some());
    let mut judge = Judge { host, content, verified, profile, counted: false, whole: false };
    for companion in companions {
        for claim in judge.claims(companion).await?.into_iter().filter(|_| readable) {
            judge.claim(&companion.entry.name, claim).await?;
        }
    }
    let Judge { counted, whole, .. } = judge;
    if counted && !whole && verified.open_end {
        verified.findings.push(say::count_alone());
    }
    if (counted || whole) && verified.doubtful_header {
        verified.findings.push(say::header_decides());
    }
    verified.vouched |= counted || whole;
    Ok(())
}

struct Judge<'a> {
    host: &'a dyn Host,
    content: &'a Content,
    verified: &'a mut Verified,
    profile: &'a Profile,
    /// A count agrees.
    counted: bool,
    /// A figure agrees that covers the last value too.
    whole: bool,
}

impl Judge<'_> {
    /// The figures that are about this file.
    async fn claims(&mut self, companion: &Companion) -> Result<Vec<Claim>> {
        let (file, findings) = (&companion.entry.name, &mut self.verified.findings);
        if companion.entry.blob.size > limits::CONTROL_BYTES {
            findings.push(drop::limit_size(file, limits::CONTROL_BYTES));
            return Ok(Vec::new());
        }
        let bytes = read_all(self.host, companion.entry.blob).await?;
        let text = if guess::looks_ebcdic(&bytes, false) {
            Encoding::CP037.decode(&bytes).ok()
        } else {
            layout::read::text(&bytes).ok()
        };
        let Some(text) = text else {
            findings.push(say::bad_figure(file, crate::findings::hex(&bytes)));
            return Ok(Vec::new());
        };
        let ignored = self.profile.control().ignore.unwrap_or_default();
        let claims = Claims::read(&text, &self.content.name, &ignored, companion.is_flag);
        let mut subjects: Vec<&String> = claims.all.iter().filter_map(|(subject, _)| subject.as_ref()).collect();
        // One file can be named in two ways, with and without its folder.
        subjects.dedup_by(|a, b| a == b || (claims.is_ours(a) && claims.is_ours(b)));
        let (many, ours) = (subjects.len() > 1, subjects.iter().any(|subject| claims.is_ours(subject)));
        // A lone digest proves itself, whatever the file was called when it was made.
        let lone_digest =
            !many && claims.all.iter().all(|(_, claim)| matches!(claim, Claim::Digest(..) | Claim::Remark(_)));
        if !subjects.is_empty() && !ours && !lone_digest {
            findings.push(say::other_file(file, list(subjects)));
            return Ok(Vec::new());
        }
        let kept: Vec<bool> = claims
            .all
            .iter()
            .map(|(subject, _)| !many || subject.as_ref().is_some_and(|subject| claims.is_ours(subject)))
            .collect();
        let (mut figures, mut remarks, mut garbled) = (Vec::new(), Vec::new(), false);
        let (mut room, records) = (limits::CONTROL_FIGURES, self.verified.records);
        for ((_, claim), _) in claims.all.into_iter().zip(kept).filter(|(_, kept)| *kept) {
            if !matches!(claim, Claim::Remark(_)) {
                let Some(left) = room.checked_sub(1) else {
                    findings.push(drop::limit_figures(file, limits::CONTROL_FIGURES));
                    return Ok(Vec::new());
                };
                room = left;
            }
            match claim {
                Claim::Remark(text) => remarks.push(quoted(&text)),
                Claim::Unknown(text) => findings.push(say::unknown_figure(file, quoted(&text))),
                Claim::CountOrTime(count, total) if count == records => {
                    figures.push(Claim::Count(count));
                    figures.extend(total.map(|total| Claim::Total(String::new(), total)));
                }
                Claim::CountOrTime(_, Some(count)) if count == Decimal::whole(records) => {
                    figures.push(Claim::Count(records))
                }
                // A padded count starts with zeros, and a wrong one is seldom off by half.
                Claim::CountOrTime(time @ 10_000.., None) if !(records / 2..=records * 2).contains(&time) => {
                    remarks.push(quoted(&format!("{time:06}")))
                }
                Claim::CountOrTime(digits, _) => findings.push(say::count_or_time(file, format!("{digits:06}"))),
                Claim::Garbled(text) => {
                    garbled = true;
                    findings.push(say::bad_figure(file, quoted(&text)));
                }
                figure if figures.contains(&figure) => {}
                figure => figures.push(figure),
            }
        }
        findings.extend((figures.is_empty() && !garbled && !companion.is_flag).then(|| say::no_figure(file)));
        findings.extend((!remarks.is_empty()).then(|| say::remarks(file, list(remarks))));
        Ok(figures)
    }

    async fn claim(&mut self, file: &str, claim: Claim) -> Result<()> {
        let (content, verified) = (self.content, &mut *self.verified);
        let (field, declared, computed, fault): (String, String, Option<String>, Option<Finding>) = match claim {
            Claim::Count(declared) => {
                let all = self.profile.control().counts == Some(Counts::All);
                let (found, counted) = if all {
                    (verified.all_records, say::counted_all())
                } else {
                    (verified.records, verified.counted.clone())
                };
                let fault = if let Some(doubt) =
                    verified.findings.iter_mut().find(|finding| finding.rule == "records-ambiguous")
                {
                    doubt.severity = Severity::Error;
                    None
                } else if verified.doubtful_header && !all && (found..=found + 1).contains(&declared) {
                    Some(say::count_doubtful(file, declared))
                } else {
                    self.counted |= declared == found;
                    (declared != found).then(|| say::count(file, declared, found, counted))
                };
                ("count".to_owned(), declared.to_string(), Some(found.to_string()), fault)
            }
            Claim::Size(declared) => {
                let found = if declared == content.original.size { declared } else { content.unpacked.size };
                self.whole |= declared == found;
                (
                    "size".to_owned(),
                    declared.to_string(),
                    Some(found.to_string()),
                    (declared != found).then(|| say::size(file, declared, found)),
                )
            }
            Claim::Digest(algorithm, bytes) => {
                let declared = digest::lower_hex(&bytes);
                self.host.begin(Stage::Checksum, &content.name, content.original.size);
                let mut found = algorithm
                    .of(self.host, content.original, content.extents.as_ref().unwrap_or(&verified.extents))
                    .await?;
                // The sender may have made it before packing the file.
                if found != declared && content.gzipped {
                    found = algorithm
                        .of(self.host, content.unpacked, &[Extent::unverified(0..content.unpacked.size)])
                        .await?;
                }
                self.whole |= declared == found;
                let fault = (declared != found).then(|| say::checksum(file, algorithm.name(), &declared, &found));
                (algorithm.name().to_owned(), declared, Some(found), fault)
            }
            Claim::Total(key, declared) => return self.total(file, &key, declared).await,
            Claim::TotalOrDate(declared) => return self.total_or_date(file, declared).await,
            _ => return Ok(()),
        };
        self.record(file, field, declared, computed, fault);
        Ok(())
    }

    async fn total(&mut self, file: &str, key: &str, mut declared: Decimal) -> Result<()> {
        if declared.scale == 0 {
            declared.scale = self.profile.control().decimals.unwrap_or(0);
        }
        // Values that failed their own checks cannot be added up.
        if self.verified.findings.iter().any(|finding| finding.is_error() && !finding.rule.starts_with("control-")) {
            return Ok(());
        }
        let (field, found, fault) = match total::find(self.host, self.verified, key, self.profile).await? {
            None => ("total".to_owned(), None, Some(say::no_amount(file, declared))),
            Some((field, sum, unreadable)) => {
                let fault = match sum.0 {
                    _ if unreadable > 0 => Some(say::total_unreadable(file, &field, unreadable)),
                    None => Some(drop::limit_digits(limits::DIGITS)),
                    Some(found) if found == declared => None,
                    Some(found) if declared.scale == 0 && declared.units == found.units => {
                        Some(say::implied_decimals(file, declared, found, found.scale))
                    }
                    Some(found) => Some(say::total(file, declared, &field, found)),
                };
                // A total shows that the last value is whole only if the last value is in it.
                let last =
                    self.verified.tables.iter().find(|table| table.main).and_then(|table| table.columns().last());
                self.counted |= fault.is_none();
                self.whole |= fault.is_none() && last.is_some_and(|last| last.name == field);
                (format!("sum({field})"), sum.0.map(|sum| sum.to_string()), fault)
            }
        };
        self.record(file, field, declared.to_string(), found, fault);
        Ok(())
    }

    /// It is the total if it agrees, and the date if the header has it or nothing can be added up. Else it may be either.
    async fn total_or_date(&mut self, file: &str, declared: Decimal) -> Result<()> {
        if self.verified.findings.iter().any(Finding::is_error) {
            return Ok(());
        }
        let is_own_date = self.verified.header_date.is_some_and(|date| date.to_string() == declared.to_string());
        let finding = match total::find(self.host, self.verified, "", self.profile).await? {
            Some((_, sum, _)) if sum.0.is_some_and(|sum| sum == declared || sum.units == declared.units) => {
                return self.total(file, "", declared).await;
            }
            Some(_) if !is_own_date => say::total_or_date(file, declared),
            _ => say::remarks(file, quoted(&declared.to_string())),
        };
        self.verified.findings.push(finding);
        Ok(())
    }

    fn record(
        &mut self,
        file: &str,
        field: String,
        declared: String,
        computed: Option<String>,
        fault: Option<Finding>,
    ) {
        let result = match &fault {
            Some(fault) if fault.is_error() => Agreement::Differs,
            None if computed.as_ref() == Some(&declared) || field.starts_with("sum(") => Agreement::Agrees,
            _ => Agreement::NotChecked,
        };
        self.verified.figures.push(Figure {
            group: file.to_owned(),
            record: None,
            field,
            rule: String::new(),
            declared: Some(declared),
            computed,
            result,
        });
        self.verified.findings.extend(fault);
    }
}
