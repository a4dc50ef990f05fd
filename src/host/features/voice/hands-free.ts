import { dispose } from '../../../common/disposable.ts'
import { describeError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { decodePcm16 } from '../../../common/pcm.ts'
import { HANDS_FREE_SAMPLE_RATE, handsFreeService } from '../../../protocol/hands-free.ts'
import { getDefaultSpeechLanguage } from '../../../voice/default-language.ts'
import type { SpeechService } from '../../../voice/speech-service.ts'
import type { ChatApi } from '../../core/assistant/chat.ts'
import type { HostCore } from '../../core/core.ts'
import type { ConnectedClient } from '../../core/server/services.ts'
import type { HandsFreeDependencies, HandsFreeSession } from './hands-free-session.ts'
import type { SpeechQueue } from './speech-queue.ts'

const messages = getMessages('voice', 'handsFree')

/** Provides the hands-free mode. It runs only while its card, which marks the open microphone, is on screen. */
export function provideHandsFree(
  { services, desktop, menu, bubble, permissions, petMood, log }: HostCore,
  { chat, speech, queue }: { chat: ChatApi; speech: SpeechService; queue: SpeechQueue },
): { readonly isActive: boolean } {
  let active: { session: HandsFreeSession; page?: ConnectedClient } | undefined
  let spokenText = ''

  function getActivity(): ReturnType<HandsFreeDependencies['getActivity']> {
    if (permissions.inbox.prompts.some((prompt) => prompt.kind === 'consent' || prompt.origin.kind === 'pet'))
      return 'blocked'
    if (queue.isPlaying) return 'speaking'
    return queue.isBusy || chat.conversation.activity !== 'idle' ? 'thinking' : 'idle'
  }

  function sendText(text: string): void {
    // Tool calls and requests are left alone; the message then waits for them.
    if (chat.conversation.activity === 'talking' && getActivity() !== 'blocked') chat.conversation.stop()
    const id = crypto.randomUUID()
    if (!desktop.isPanelOpen) chat.showReplyInBubble(id)
    chat.send({ id, text }).catch(stopSession)
  }

  function publishState(): void {
    petMood.set('hands-free', active?.session.phase === 'hearing' ? 'listening' : undefined)
    service.notifyChanged()
  }

  async function startSession(): Promise<void> {
    if (!speech.getCapability('stt').ok || !speech.getCapability('tts').ok) return desktop.openPanel('voice')
    const { HandsFreeSession } = await import('./hands-free-session.ts')
    if (active) return
    if (desktop.isPetHidden) desktop.setPetHidden(false)
    const session = new HandsFreeSession({
      transcribe: (samples) => speech.transcribe({ samples, sampleRate: HANDS_FREE_SAMPLE_RATE }),
      send: sendText,
      stopSpeaking: () => queue.stop(),
      getActivity,
      getSpokenText: () => spokenText,
      onChange: publishState,
      onEnd: (error) => {
        stopSession(error)
        if (!error) bubble.show({ id: 'voice', text: messages.ended() })
      },
    })
    active = { session }
    publishState()
    menu.refresh()
    chat.conversation.warmUp()
    // A load error is reported by the first transcription or synthesis.
    void Promise.allSettled([speech.preloadTranscriber(), speech.preloadSynthesizer(getDefaultSpeechLanguage())])
  }

  function stopSession(error?: unknown): void {
    if (!active) return
    dispose(active.session)
    active = undefined
    spokenText = ''
    queue.stop()
    publishState()
    menu.refresh()
    if (!error) return
    log('hands-free mode failed', { error })
    bubble.show({ id: 'voice', title: messages.ended(), text: describeError(error).message })
  }

  const service = services.provide(handsFreeService, {
    state: () => ({ phase: active?.session.phase, lastTranscript: active?.session.lastTranscript ?? '' }),
    commands: {
      start: startSession,
      stop: () => stopSession(),
      claimMicrophone: (_, page) => {
        if (!active || active.page) return false
        active.page = page
        page.signal.addEventListener('abort', () => active?.page === page && stopSession())
        return true
      },
      sendAudio: (pcm, page) => {
        // Dictation and calls mute the queue while they use the microphone.
        if (queue.isMuted) stopSession()
        else if (active?.page === page) active.session.push(decodePcm16(Buffer.from(pcm, 'base64')))
      },
    },
  })
  chat.itemChanged.on((change) => {
    if (!active) return
    if (change.type === 'append') spokenText += change.text
    else if (change.type === 'put' && change.item.kind === 'reply') spokenText = change.item.text
  })
  desktop.changed.on(() => desktop.isPetHidden && stopSession())
  const toggleSession = (): unknown => (active ? stopSession() : startSession())
  menu.addGroup(0, () => [
    { id: 'handsFree', label: messages.title(), checked: active !== undefined, run: toggleSession },
  ])

  return {
    get isActive() {
      return active !== undefined
    },
  }
}
