import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { getUiLocale } from '../../common/localization.ts'
import { formatTokenCount, getTotalTokens, TOKEN_KINDS, usageLabels } from '../../common/usage-format.ts'
import { formatSessionKey, type TerminalSession } from '../../protocol/session-status.ts'
import type { TokenCounts } from '../../protocol/usage.ts'
import { toastOnError } from '../common/toast.ts'
import { usageClient } from './service.ts'

/** The tokens that one session has used, as inline text. Renders nothing if they are unknown. */
@customElement('bori-session-tokens')
export class SessionTokens extends LitElement {
  static override styles = css`:host { display: contents; } span { white-space: nowrap; }`

  @property({ attribute: false }) session!: TerminalSession
  @state() private counts?: TokenCounts
  /** Changes with each response of the session's model. */
  #revision?: string

  override willUpdate(): void {
    const { status, contextTokens, since } = this.session
    const revision = `${formatSessionKey(this.session)} ${status} ${contextTokens} ${since}`
    if (revision === this.#revision) return
    this.#revision = revision
    void toastOnError(this.#fetchCounts(revision))
  }

  override render(): unknown {
    const { counts } = this
    if (!counts) return nothing
    const lines = TOKEN_KINDS.map((kind) => `${usageLabels[kind]()}: ${counts[kind].toLocaleString(getUiLocale())}`)
    return html`<span title=${lines.join('\n')}>${usageLabels.sessionTokens({ count: formatTokenCount(getTotalTokens(counts)) })}</span>`
  }

  async #fetchCounts(revision: string): Promise<void> {
    const { host, agent, id } = this.session
    const counts = host === null ? await usageClient.call('getSessionTokens', { agent, id }) : undefined
    if (revision === this.#revision) this.counts = counts
  }
}
