import { css, html, nothing } from 'lit'
import { AlarmClock, OctagonX, SquareArrowOutUpRight } from 'lucide'
import type { PermissionPrompt, PromptResponse, ToolPrompt } from '../../protocol/permissions.ts'
import { formatSessionKey, type SessionKey } from '../../protocol/session-status.ts'
import { renderEscapedText } from '../common/escaped-text.ts'
import { desktopClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { toastOnError } from '../common/toast.ts'
import { sessionsClient } from '../sessions/service.ts'
import './countdown.ts'
import { messages } from './messages.ts'
import { permissionsClient } from './service.ts'

export const otherAnswersStyles = css`
  .always { align-items: flex-start; }
  .always p { max-height: 120px; padding-top: 3px; overflow-y: auto; }
  .always code { font-size: 11.5px; color: var(--ink); }
  .modes { flex-wrap: wrap; gap: 2px var(--space-2); }
  .modes button { flex: 1 0 auto; }
  .modes p { width: 100%; font-size: 11px; line-height: 1.35; text-align: center; }
  .footer { flex-wrap: wrap; justify-content: space-between; gap: 0; margin: -4px -6px -6px; }
  .footer > .row { gap: 2px; }
  .footer button.small { gap: 4px; padding: 0 6px; }
`

/** What a prompt's element provides to its buttons. */
export interface PromptControls {
  /** Renders a button that the input guard covers. */
  renderButton(className: string, label: unknown, onPress: () => unknown, isDisabled?: boolean): unknown
  send(answer: PromptResponse): void
  deny(stopsTurn: boolean): void
}

/** Renders the approvals that grant more than this request: a rule or a mode. */
export function renderWiderApprovals(
  { always, modes = [], preview }: ToolPrompt,
  { renderButton, send }: PromptControls,
  isDisabled: boolean,
): unknown {
  const labels = {
    acceptEdits: preview.kind === 'plan' ? messages.planAcceptEdits() : messages.acceptEdits(),
    auto: messages.autoMode(),
  }
  const modeButtons = modes
    .filter((mode) => mode !== 'manual')
    .map((mode) => renderButton('small', labels[mode], () => send({ choice: 'allow', mode }), isDisabled))
  return html`${
    always
      ? html`<div class="row always">
        ${renderButton('small', messages.always(), () => send({ choice: 'always' }))}
        <p class="grow muted small" tabindex="0"><code>${renderEscapedText(always.rules.join('\n'))}</code> ${typeof always.scope === 'string' ? messages[always.scope]() : always.scope.label}</p>
      </div>`
      : nothing
  }
    <div class="row modes" ?hidden=${modeButtons.length === 0}>
      ${modeButtons}<p class="muted small">${modes.includes('manual') ? messages.planModesHint() : messages.acceptEditsHint()}</p>
    </div>`
}

/** Opens the session's row in the panel if its terminal cannot be focused. */
async function goToTerminal(session: SessionKey): Promise<void> {
  if (!(await sessionsClient.call('jump', session)))
    await desktopClient.call('openPanel', { page: 'sessions', argument: formatSessionKey(session) })
}

function renderTerminalButton({ origin, canDeferToTerminal }: ToolPrompt, controls: PromptControls): unknown {
  const { session } = origin
  if (!session) return nothing
  const label = html`${renderIcon(SquareArrowOutUpRight, 13)}${canDeferToTerminal ? messages.terminal() : messages.goToTerminal()}`
  return controls.renderButton('quiet small', label, () => {
    if (canDeferToTerminal) controls.send({ choice: 'terminal' })
    void toastOnError(goToTerminal(session))
  })
}

export function renderFooter(prompt: PermissionPrompt, controls: PromptControls, expiresAt?: number): unknown {
  const { renderButton, deny } = controls
  const tool = prompt.kind === 'tool' ? prompt : undefined
  return html`<div class="row footer">
    ${renderButton('quiet small', html`${renderIcon(AlarmClock, 13)}${messages.postpone()}`, () => permissionsClient.call('postpone', { id: prompt.id }))}
    ${tool?.canStop ? renderButton('quiet small', html`${renderIcon(OctagonX, 13)}${messages.denyAndStop()}`, () => deny(true)) : nothing}
    <span class="row">
      ${expiresAt ? html`<bori-countdown .expiresAt=${expiresAt}></bori-countdown>` : nothing}
      ${tool ? renderTerminalButton(tool, controls) : nothing}
    </span>
  </div>`
}
