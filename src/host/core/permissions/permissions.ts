import {
  type ConsentRequest,
  type FormRequest,
  type FormResult,
  type PermissionAnswer,
  type PermissionRequest,
  permissionsService,
  type RequestOrigin,
  type ToolPrompt,
} from '../../../protocol/permissions.ts'
import { formatSessionKey, type SessionKey } from '../../../protocol/session-status.ts'
import type { PromptPresenter } from '../../../session/chat/turn.ts'
import type { DesktopController } from '../desktop/desktop.ts'
import type { HotkeyRegistry } from '../desktop/hotkeys.ts'
import type { PetMoodAggregator } from '../desktop/pet-mood.ts'
import type { ServiceRegistry } from '../server/services.ts'
import type { LiveSettings } from '../settings/live-settings.ts'
import { describeRequest } from './describe.ts'
import { describeForm, toFormResult } from './form.ts'
import { PromptInbox, type PromptTerminal } from './inbox.ts'
import { canFitInBubble, isDescribable, TOO_LARGE_DENIAL } from './limits.ts'
import { PromptHotkeys } from './prompt-hotkeys.ts'
import { toPermissionAnswer } from './responses.ts'
import { providePermissions } from './service.ts'

interface PermissionBrokerDependencies {
  services: ServiceRegistry
  settings: LiveSettings
  desktop: DesktopController
  hotkeys: HotkeyRegistry
  petMood: PetMoodAggregator
}

async function describeIfDisplayable(
  request: PermissionRequest,
  origin: RequestOrigin,
): Promise<ToolPrompt | undefined> {
  const prompt = isDescribable(request) ? await describeRequest(request, origin) : undefined
  return prompt && canFitInBubble(prompt) ? prompt : undefined
}

/** The broker for every request to the user: from the chat, `bori ask`, jobs and terminal sessions. */
export class PermissionBroker {
  readonly inbox = new PromptInbox()
  readonly #showBubble: PromptPresenter = (prompt, signal) => this.inbox.add(prompt, signal)

  constructor(dependencies: PermissionBrokerDependencies) {
    const { services, settings, desktop, petMood } = dependencies
    const { inbox } = this
    providePermissions(dependencies, inbox, new PromptHotkeys(inbox, dependencies))
    inbox.changed.on(() => {
      // The sessions feature counts terminal requests.
      const ownPromptCount = inbox.prompts.filter(
        (prompt) => prompt.kind === 'consent' || prompt.origin.kind !== 'terminal',
      ).length
      petMood.set('permissions', inbox.head || ownPromptCount > 0 ? 'needsYou' : undefined, ownPromptCount)
    })
    const updateMuting = (): void =>
      inbox.setTerminalsMuted(
        !services.hasPageSubscriber(permissionsService) || desktop.isPetHidden || settings.current.doNotDisturb,
      )
    updateMuting()
    for (const event of [services.clientsChanged, desktop.changed, settings.changed]) event.on(updateMuting)
  }

  /**
   * Resolves with undefined if the request is withdrawn. Never allows without a user response. `presenter` replaces
   * the bubble, and cannot grant a persistent rule.
   */
  async requestPermission(
    request: PermissionRequest,
    origin: RequestOrigin,
    signal: AbortSignal,
    presenter?: PromptPresenter,
  ): Promise<PermissionAnswer | undefined> {
    const prompt = await describeIfDisplayable(request, origin)
    if (!prompt) return TOO_LARGE_DENIAL
    if (presenter) prompt.always = undefined
    return toPermissionAnswer(prompt, await (presenter ?? this.#showBubble)(prompt, signal))
  }

  /** Resolves with undefined if the request is left to `terminal`. One that arrives while muted is listed afterwards. */
  async requestTerminalPermission(
    request: PermissionRequest,
    origin: RequestOrigin,
    signal: AbortSignal,
    terminal: PromptTerminal,
  ): Promise<PermissionAnswer | undefined> {
    const prompt = await describeIfDisplayable(request, origin)
    return prompt && toPermissionAnswer(prompt, await this.inbox.add(prompt, signal, terminal))
  }

  /** Opens the oldest request of session `key` in the bubble. Returns false if none is listed. */
  openSessionRequest(key: SessionKey): boolean {
    const prompt = this.inbox.prompts.find((candidate) => {
      const session = candidate.kind === 'tool' && candidate.origin.session
      return session && formatSessionKey(session) === formatSessionKey(key)
    })
    return prompt !== undefined && this.inbox.open(prompt.id)
  }

  /** Resolves with the ids of the selected rows if the user confirms, and with undefined otherwise. */
  async confirm(consent: ConsentRequest, signal?: AbortSignal): Promise<string[] | undefined> {
    const answer = await this.inbox.add({ kind: 'consent', ...consent }, signal)
    if (answer?.choice !== 'allow') return undefined
    return (consent.rows ?? []).map((row) => row.id).filter((id) => answer.rows?.includes(id))
  }

  /** Resolves with `cancel` if `signal` aborts. A request that cannot be displayed is reported and declined. */
  async requestForm(
    request: FormRequest,
    origin: RequestOrigin,
    signal: AbortSignal,
    presenter?: PromptPresenter,
  ): Promise<FormResult> {
    const prompt = describeForm(request, origin)
    return toFormResult(prompt, await (presenter ?? this.#showBubble)(prompt, signal))
  }
}
