//! What watching would move where. It only reads.

use super::{
    Folder, ReadyFile, WatchPreview, WatchRules, Watcher,
    alarms::{State, words},
    finding,
    inbox::Inbox,
    journal::Journal,
    limits::NAMED_FILES,
    queue::{self, Judge},
    survey::Surveyor,
};
use crate::host::Attempt;
use chrono::TimeDelta;

impl Watcher {
    /// Says what watching would do with the folder as it is, and changes nothing.
    pub async fn preview(&self, folder: &dyn Folder) -> WatchPreview {
        let mut preview = WatchPreview::default();
        let stops = [self.heartbeat.others(folder).await.err(), self.describe(folder, &mut preview).await.err()];
        preview.problems.extend(stops.into_iter().flatten().map(|stop| words(&finding(stop))));
        folder.forget();
        preview
    }

    async fn describe(&self, folder: &dyn Folder, preview: &mut WatchPreview) -> Attempt<()> {
        let (mut inbox, now) = (Inbox::default(), folder.now());
        let mut settings = inbox.look(folder, &self.saved).await?;
        settings.read_lock = false;
        let (journal, state) = (Journal::read(folder).await?, State::read(folder).await?);
        let survey = Surveyor { folder, inbox: &inbox, settings: &settings, saved: &self.saved, journal: &journal }
            .all()
            .await?;
        let setbacks = &Default::default();
        let queue = Judge { inbox: &inbox, settings: &settings, state: &state, setbacks, now }.queue(&survey);
        let ready = || queue.ready.iter().flatten().filter_map(|member| Some((member, inbox.stamp(&member.name)?)));
        let staying = || survey.settings_files.iter().chain(&survey.ignored);
        let spelled = |span: TimeDelta| humantime::format_duration(span.to_std().unwrap_or_default()).to_string();
        *preview = WatchPreview {
            rules: Some(WatchRules {
                move_to: settings.move_to.0.clone(),
                move_failed: settings.move_failed.0.clone(),
                delay: spelled(settings.delay),
                flag_timeout: spelled(settings.flag_timeout),
            }),
            ready: ready()
                .take(NAMED_FILES)
                .map(|(member, stamp)| ReadyFile {
                    name: member.name.clone(),
                    flags: member.flags.clone(),
                    to: settings.move_to.of(&member.name, stamp, now),
                })
                .collect(),
            ready_count: ready().count(),
            waiting: queue::named(&queue.waiting, &state, now),
            waiting_count: queue.waiting.len(),
            staying: staying().take(NAMED_FILES).cloned().collect(),
            staying_count: staying().count(),
            problems: survey.problems.iter().map(words).collect(),
            inputs: inbox.names().cloned().collect(),
        };
        Ok(())
    }
}
