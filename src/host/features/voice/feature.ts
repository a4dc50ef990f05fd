import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { dispose, disposeAsync } from '../../../common/disposable.ts'
import { Emitter } from '../../../common/emitter.ts'
import { describeError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { voiceService } from '../../../protocol/voice.ts'
import { ModelInstaller } from '../../../voice/models/installer.ts'
import type { SpeechService } from '../../../voice/speech-service.ts'
import type { ChatApi } from '../../core/assistant/chat.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { bindSettingHotkey } from '../../core/desktop/setting-hotkey.ts'
import type { ServiceHandle } from '../../core/server/services.ts'
import { AudioOutput } from './audio-output.ts'
import { clearModelSelection, saveVoiceChoices } from './choices.ts'
import { type ConnectorReader, createSpeechService } from './create-speech-service.ts'
import { DictationController } from './dictation-controller.ts'
import { provideHandsFree } from './hands-free.ts'
import { Narrator } from './narrator.ts'
import { addVoiceSlashCommands } from './slash-commands.ts'
import { SpeechQueue } from './speech-queue.ts'
import { addVoiceTools } from './tools.ts'
import { UtteranceStore } from './utterance-store.ts'

const errorMessages = getMessages('voice', 'feature')

const MAX_RECORDING_BYTES = 20_000_000

export interface VoiceFeature extends Feature {
  /** Transcription and synthesis with the configured providers. */
  speech: SpeechService
  canTranscribe(): boolean
  /** Subscribes to changes that may affect `speech.getReport`. */
  onChange(listener: () => void): Disposable
  /** Suppresses speech output until the returned handle is disposed. */
  mute(): Disposable
}

function startNarration(
  { settings, log, bubble }: HostCore,
  chat: ChatApi,
  speech: SpeechService,
  queue: SpeechQueue,
  handsFree: { isActive: boolean },
): void {
  const isEnabled = (): boolean => {
    const { audio, doNotDisturb } = settings.current
    const isAutoSpeakOn = audio.tts.autoSpeak && audio.tts.enabled && audio.tts.provider !== 'off'
    return handsFree.isActive || (isAutoSpeakOn && !doNotDisturb)
  }
  const onError = (error: unknown): void => {
    log('failed to narrate reply', { error })
    void bubble.show({ id: 'voice', title: errorMessages.narrationFailed(), text: describeError(error).message })
  }
  const narrator = new Narrator({
    queue,
    isEnabled,
    onError,
    preloadSynthesizer: (language) => speech.preloadSynthesizer(language),
  })
  chat.itemChanged.on((change) => narrator.handleChatChange(change))
  chat.turnEnded.on(({ isStopped, isCurrent }) => isCurrent && narrator.endTurn(isStopped))
  chat.switched.on(() => queue.stop())
  let wasEnabled = isEnabled()
  settings.changed.on(() => {
    if (wasEnabled && !isEnabled()) queue.stop()
    wasEnabled = isEnabled()
  })
}

export function createVoiceFeature(
  core: HostCore,
  { chat, readConnector }: { chat: ChatApi; readConnector: ConnectorReader },
): VoiceFeature {
  const { paths, settings, services, server, desktop, petMood, assistant } = core
  const speech = createSpeechService(paths, () => settings.current.audio, readConnector)
  const installer = new ModelInstaller(speech.models, speech)
  const utterances = new UtteranceStore(join(paths.cache, 'spoken'), speech)
  const audioOutput = new AudioOutput(
    (...event) => service.emit(...event),
    () => speech.getPlayer(),
  )
  const queue = new SpeechQueue(utterances, audioOutput)
  const dictation = new DictationController()
  const changed = new Emitter()

  /** Starts or stops dictation. If no STT provider is available, opens the Voice page instead of starting. */
  function setListening(enabled: boolean): void {
    if (enabled) {
      const isSttAvailable = speech.getCapability('stt').ok
      if (!isSttAvailable) {
        desktop.openPanel('voice')
        return
      }
      // An open page may have an input of its own. If it has none, it navigates to the chat.
      if (desktop.isQuickAskOpen) desktop.focusBubbles()
      else if (desktop.isPanelOpen) desktop.openPanel(desktop.page.name, desktop.page.argument)
      else desktop.openPanel('chat')
      // Loads the model during recording. A load error is reported later by the transcription.
      speech.preloadTranscriber().catch(() => {})
    }
    dictation.setListening(enabled)
  }

  const service: ServiceHandle<typeof voiceService> = services.provide(voiceService, {
    state: () => ({ isListening: dictation.isListening, isSpeaking: queue.isBusy, installs: installer.installs }),
    commands: {
      getReport: () => speech.getCheckedReport(),
      saveChoices: (choices) => {
        saveVoiceChoices(core, choices)
        changed.emit()
      },
      install: ({ id }) => installer.install(id).then(() => changed.emit()),
      attach: ({ id }) => installer.attach(id),
      pause: ({ id }) => installer.pause(id),
      remove: async ({ id }) => {
        await installer.remove(id)
        clearModelSelection(core, id)
        changed.emit()
      },
      clearMeasurements: () => speech.recognizers.clearMeasurements(),
      transcribe: ({ path, ...hints }, { signal }) => speech.transcribeFile(path, hints, signal),
      synthesize: ({ text, language }, { signal }) => utterances.create(text, signal, language),
      say: async ({ text }) => void (await queue.enqueue(text)),
      stopSpeaking: () => queue.stop(),
      registerPlayer: (_, page) => audioOutput.registerPage(page),
      reportPlaybackEnd: (report) => audioOutput.handlePlaybackEnd(report),
      setListening: ({ enabled }) => setListening(enabled),
      cancelTranscription: () => dictation.cancelTranscription(),
      claimMicrophone: (_, page) => dictation.claimMicrophone(page),
    },
  })
  server.addRoute('dictation', {
    maxBytes: MAX_RECORDING_BYTES,
    handle: (recording) => dictation.transcribe((signal) => speech.transcribeFile(recording, {}, signal)),
  })
  server.addRoute('spoken', {
    maxBytes: 0,
    handle: (_, query) => readFile(audioOutput.getFilePath(query.get('id') ?? '') ?? ''),
  })

  const publishState = (): void => {
    petMood.set('voice', dictation.isListening ? 'listening' : queue.isPlaying ? 'talking' : undefined)
    service.notifyChanged()
  }
  for (const subscribe of [queue.changed.on, dictation.changed.on, installer.onChange]) subscribe(publishState)
  // Speech output is muted while listening, because the microphone would record it.
  let muteHandle: Disposable | undefined
  dictation.changed.on(() => {
    dispose(muteHandle)
    muteHandle = dictation.isListening ? queue.mute() : undefined
  })
  utterances.created.on((utterance) => service.emit('synthesized', utterance))
  for (const subscribe of [settings.changed.on, speech.checks.changed.on, speech.recognizers.changed.on])
    subscribe(() => changed.emit())
  changed.on(() => service.emit('changed', null))
  // Recording stops when the window that shows it is hidden.
  let wasQuickAskOpen = false
  desktop.changed.on(() => {
    if (!desktop.isQuickAskOpen && (wasQuickAskOpen || !desktop.isPanelOpen)) dictation.setListening(false)
    wasQuickAskOpen = desktop.isQuickAskOpen
  })

  startNarration(core, chat, speech, queue, provideHandsFree(core, { chat, speech, queue }))
  addVoiceTools({ assistant, speech, utterances, queue })
  addVoiceSlashCommands(core, { chat, speech, dictation, setListening })

  return {
    speech,
    canTranscribe: () => speech.getCapability('stt').ok,
    onChange: changed.on,
    mute: () => queue.mute(),
    start: () =>
      bindSettingHotkey(
        core,
        ({ audio }) => (audio.stt.provider === 'off' ? '' : audio.hotkey),
        () => setListening(!dictation.isListening),
      ),
    async [Symbol.asyncDispose]() {
      // `bori ask` exits at the end of the turn, while the last sentences may still be queued.
      if (core.isTemporary) await Promise.race([queue.waitUntilIdle(), services.waitUntilNoClients()])
      queue.stop()
      await disposeAsync(installer)
      await disposeAsync(speech)
    },
  }
}
