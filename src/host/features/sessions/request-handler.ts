import { Emitter } from '../../../common/emitter.ts'
import { getMessages } from '../../../common/localization.ts'
import { EventLoopGate } from '../../../platform/event-loop-gate.ts'
import { withTimeout } from '../../../platform/timeout.ts'
import type { PermissionRequest, RepositoryInfo, RequestOrigin } from '../../../protocol/permissions.ts'
import { formatSessionKey, getSessionKey, type TerminalSession } from '../../../protocol/session-status.ts'
import type { PermissionRequestHandler } from '../../../session/agents/agent.ts'
import type { HostCore } from '../../core/core.ts'
import type { PromptTerminal } from '../../core/permissions/inbox.ts'
import { readRepositoryInfo } from '../../core/permissions/repository.ts'
import { getAgentLabel } from './cards.ts'
import type { SessionListModel } from './list-model.ts'

const messages = getMessages('permissions', 'notices')
const modeNames = getMessages('permissions', 'modes')

/** A slow disk or a frozen window system delays a request by at most this long. */
const CONTEXT_TIMEOUT_MS = 500

/** The context of many requests can resolve in one iteration of the event loop. */
const inboxGate = new EventLoopGate()

/** After a `cd`, a command runs elsewhere than in the project that the bubble names. */
function addDirectoryField(request: PermissionRequest, session: TerminalSession): PermissionRequest {
  const { action, cwd, parameters } = request
  const isElsewhere = action.kind === 'command' && cwd !== undefined && cwd.normalize() !== session.cwd.normalize()
  return isElsewhere ? { ...request, parameters: { cwd, ...parameters } } : request
}

/** Returns the handler that passes the requests of `agent` to the inbox, with the context of their sessions. */
export function createRequestHandler(
  { permissions, settings, bubble, desktop }: Pick<HostCore, 'permissions' | 'settings' | 'bubble' | 'desktop'>,
  model: SessionListModel,
  agent: string,
): PermissionRequestHandler {
  const agentName = getAgentLabel(agent).displayName

  function showNotice(session: TerminalSession, topic: string, title: string, text: string): void {
    const sessionKey = formatSessionKey(session)
    const goToTerminal = async (): Promise<void> => {
      if (!(await model.jumpToTerminal(session))) desktop.openPanel('sessions', sessionKey)
    }
    const actions = [{ label: messages.goToTerminal(), run: goToTerminal }]
    bubble.show({ id: `${topic}/${sessionKey}`, title, text, actions, sticky: topic === 'mode' })
  }

  async function getOrigin(request: PermissionRequest, session: TerminalSession): Promise<RequestOrigin> {
    const { project, title, host } = session
    const cwd = request.cwd ?? session.cwd
    const info: RepositoryInfo = host ? {} : await withTimeout(readRepositoryInfo(cwd), CONTEXT_TIMEOUT_MS, () => ({}))
    // Outside a repository Claude Code records the branch `HEAD`.
    const branch = info.branch ?? (session.branch === 'HEAD' ? undefined : session.branch)
    return { kind: 'terminal', label: project, cwd, session: getSessionKey(session), title, agentName, ...info, branch }
  }

  return {
    async ask(request, snapshot, signal) {
      const session = { ...snapshot, agent }
      const { project } = session
      const focusChanged = new Emitter<boolean>()
      const hold = {
        timeoutMs: settings.current.sessions.subagentSeconds * 1000,
        onExpired: () => showNotice(session, 'expired', messages.expiredTitle({ project }), messages.expired()),
      }
      const terminal: PromptTerminal = {
        isFocused: false,
        focusChanged,
        hold: request.offeredAnswers.canDeferToTerminal ? hold : undefined,
      }
      const firstFocusCheck = Promise.withResolvers<void>()
      using _watcher = model.watchTerminalFocus(session, (isFocused) => {
        terminal.isFocused = isFocused
        focusChanged.emit(isFocused)
        firstFocusCheck.resolve()
      })
      const [origin] = await Promise.all([
        getOrigin(request, session),
        withTimeout(firstFocusCheck.promise, CONTEXT_TIMEOUT_MS, () => {}),
      ])
      await inboxGate.waitForTurn()
      return await permissions.requestTerminalPermission(addDirectoryField(request, session), origin, signal, terminal)
    },

    reportModeFailure(snapshot, expectedMode, isCertain) {
      const text = (isCertain ? messages.modeUnchanged : messages.modeUnknown)({ mode: modeNames[expectedMode]() })
      showNotice({ ...snapshot, agent }, 'mode', messages.modeTitle({ project: snapshot.project }), text)
    },
  }
}
