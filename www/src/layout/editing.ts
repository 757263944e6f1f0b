// A layout under edit, with its history. It outlives the editor's tab, so that a look at another one loses nothing.
import { computed, effect, signal } from "@preact/signals";
import { core, type Draft, type EditedLayout } from "../engine/engine";
import { check, files } from "../state/drop";
import { carrying, changeSettings, EDITED_LAYOUT } from "../state/settings";

export class Editing {
  /** Until it is accepted, a proposal and the changes to it stay out of the file's settings. */
  readonly proposed = signal(false);
  readonly editable: boolean;
  readonly draft = computed(() => this.history.value[this.at.value] ?? this.first);
  readonly canUndo = computed(() => this.at.value > 0);
  readonly canRedo = computed(() => this.at.value + 1 < this.history.value.length);
  private readonly first: Draft;
  private readonly history = signal<Draft[]>([]);
  private readonly at = signal(0);
  private gesture: string | undefined;

  constructor(
    readonly file: string,
    layout: EditedLayout,
  ) {
    [this.first, this.editable, this.proposed.value] = [layout.draft, layout.editable, layout.proposed];
    this.history.value = [layout.draft];
  }

  /** Changes with the same `gesture` in a row are one step, and each is made to the draft from before the first. */
  change(change: (draft: Draft) => Draft, gesture?: string) {
    const kept = gesture !== undefined && gesture === this.gesture ? this.at.value : this.at.value + 1;
    this.history.value = [...this.history.value.slice(0, kept), change(this.history.value[kept - 1] ?? this.first)];
    this.travel(kept - this.at.value);
    this.gesture = gesture;
  }

  travel(steps: number) {
    if (!this.history.value[this.at.value + steps]) return;
    [this.at.value, this.gesture] = [this.at.value + steps, undefined];
    if (!this.proposed.value) this.apply();
  }

  async accept() {
    this.proposed.value = false;
    if (!(await this.apply())) await check();
  }

  private apply() {
    const draft = this.draft.value;
    return changeSettings(this.file, async (settings) => {
      const profile = { ...settings.profile, layout: EDITED_LAYOUT, copybook: null };
      return carrying({ ...settings, profile }, EDITED_LAYOUT, await core.layoutText(draft));
    });
  }
}

export const editing = signal<Editing | null>(null);

// Another drop may bring another layout.
effect(() => {
  if (files.value) editing.value = null;
});
