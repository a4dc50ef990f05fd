import { css, html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { ChevronRight, FileDiff } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { getDirectoryName } from '../../common/project-name.ts'
import {
  CHANGE_GROUPS,
  type ChangedFile,
  type ChangedFileList,
  type ChangeGroup,
  type FileChanges,
  type SessionChanges,
} from '../../protocol/session-activity.ts'
import { getSessionKey, type SessionKey } from '../../protocol/session-status.ts'
import { changeTotalsStyles, renderChangeTotals } from '../common/diff-view.ts'
import { renderIcon } from '../common/icon.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { messages as sessionMessages } from './messages.ts'
import { sessionsClient } from './service.ts'

const messages = getMessages('sessions', 'detail')
const groupTitles = getMessages('sessions', 'changeGroupTitles')
const groupNotes = getMessages('sessions', 'changeGroupNotes')

const PAGE_SIZE = 100

/** Renders a list for each group of `changes` that has files. */
export function renderChanges(session: SessionKey, changes: SessionChanges): unknown {
  const { baseCommit, isIncomplete } = changes
  const lists = CHANGE_GROUPS.map((group) =>
    changes[group].totalCount > 0
      ? html`<bori-changed-files .session=${session} .group=${group} .files=${changes[group]} .baseCommit=${baseCommit}></bori-changed-files>`
      : nothing,
  )
  const note = isIncomplete ? html`<p class="muted small">${messages.incompleteChanges()}</p>` : nothing
  return lists.every((list) => list === nothing)
    ? html`<div class="empty">${renderIcon(FileDiff, 28)}<p>${messages.noFiles()}</p>${note}</div>`
    : html`${lists}${note}`
}

/** One group of a session's changed files. Each expands to its diff, which is fetched then. */
@customElement('bori-changed-files')
export class ChangedFiles extends LitElement {
  static override styles = [
    baseStyles,
    changeTotalsStyles,
    css`
      :host { display: flex; flex-direction: column; gap: 6px; }
      h3 { font-size: 13px; font-weight: 600; }
      .card { padding: 0; overflow: clip; }
      details + details { border-top: 1px solid var(--line); }
      summary.row { position: sticky; top: -12px; z-index: 1; gap: 6px; height: 32px; padding: 0 10px 0 var(--space-2); background: var(--surface); font-size: 13px; cursor: pointer; outline-offset: -2px; }
      summary:hover { background: linear-gradient(var(--hover) 0 0), var(--surface); }
      summary .icon { color: var(--muted); }
      [open] > summary .icon { rotate: 90deg; }
      .name { flex: 0 1 auto; font-weight: 600; }
      .tag { flex: none; padding: 0 6px; font-size: 11px; }
      bori-diff { border-width: 1px 0 0; border-radius: 0; }
      details p { padding: var(--space-1) var(--space-3); }
    `,
  ]

  @property({ attribute: false }) session!: SessionKey
  @property({ attribute: false }) files!: ChangedFileList
  @property({ attribute: false }) group!: ChangeGroup
  @property({ attribute: false }) baseCommit?: string
  @state() private visibleCount = PAGE_SIZE
  /** The expanded files by path. A value is undefined while it loads. */
  readonly #changes = new Map<string, FileChanges | undefined>()

  override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('files')) for (const path of this.#changes.keys()) void this.#fetchChanges(path)
  }

  override render(): unknown {
    const { items, totalCount } = this.files
    const { group, baseCommit } = this
    const hiddenCount = items.length - this.visibleCount
    const showMore = (): void => {
      this.visibleCount += PAGE_SIZE
    }
    return html`
      <div class="row small"><h3 class="grow">${groupTitles[group]({ count: totalCount })}</h3>${this.files.items.every(({ lacksDiff }) => lacksDiff) ? nothing : renderChangeTotals(this.files)}</div>
      ${group === 'edits' ? nothing : html`<p class="muted small">${groupNotes[group]()} ${baseCommit ? messages.baseCommit({ commit: baseCommit.slice(0, 7) }) : nothing}</p>`}
      <div class="card">${renderKeyedList(
        items.slice(0, this.visibleCount),
        ({ path }) => path,
        (file) => this.#renderFile(file),
      )}</div>
      ${hiddenCount > 0 ? html`<button @click=${showMore}>${sessionMessages.more({ count: Math.min(hiddenCount, PAGE_SIZE) })}</button>` : nothing}
      ${totalCount > items.length ? html`<p class="muted small">${messages.omitted({ count: totalCount - items.length })}</p>` : nothing}
    `
  }

  #renderFile(file: ChangedFile): unknown {
    const { path, isNew, isDeleted, isOutdated, lacksDiff } = file
    const name = getDirectoryName(path)
    const changes = this.#changes.get(path)
    return html`<details @toggle=${(event: ToggleEvent) => this.#setExpanded(path, event.newState === 'open')}>
      <summary class="row" title=${path}>
        ${renderIcon(ChevronRight, 14)}<span class="name one-line">${name}</span>
        <span class="grow one-line muted small">${path.slice(0, Math.max(0, path.length - name.length - 1))}</span>
        ${isNew ? html`<span class="tag good">${messages.newFile()}</span>` : nothing}
        ${isDeleted ? html`<span class="tag bad">${messages.deletedFile()}</span>` : nothing}
        ${isOutdated ? html`<span class="tag">${messages.outdatedFile()}</span>` : nothing}
        ${lacksDiff ? nothing : renderChangeTotals(file)}
      </summary>
      ${lacksDiff || isOutdated ? html`<p class="muted small">${lacksDiff ? messages.noDiff() : messages.outdatedDiff()}</p>` : nothing}
      ${changes?.lines.length ? html`<bori-diff headless .file=${{ path, lines: changes.lines }}></bori-diff>` : nothing}
      ${changes?.omittedLineCount ? html`<p class="muted small">${messages.omittedLines({ count: changes.omittedLineCount })}</p>` : nothing}
    </details>`
  }

  #setExpanded(path: string, isExpanded: boolean): void {
    if (isExpanded) {
      this.#changes.set(path, undefined)
      void this.#fetchChanges(path)
    } else this.#changes.delete(path)
    this.requestUpdate()
  }

  async #fetchChanges(path: string): Promise<void> {
    const changes = await toastOnError(
      sessionsClient.call('getFileChanges', { ...getSessionKey(this.session), group: this.group, path }),
    )
    if (!changes || !this.#changes.has(path) || JSON.stringify(changes) === JSON.stringify(this.#changes.get(path)))
      return
    this.#changes.set(path, changes)
    this.requestUpdate()
  }
}
