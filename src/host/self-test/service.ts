import { Emitter } from '../../common/emitter.ts'
import { UserError } from '../../common/errors.ts'
import { withTimeout } from '../../platform/timeout.ts'
import {
  type AudioRequest,
  type AudioResult,
  type SelfTestCheckName,
  selfTestService,
} from '../../protocol/self-test.ts'
import type { HostCore } from '../core/core.ts'
import { checkAudioPlayback, checkMicrophone, checkSpeaker } from './audio-checks.ts'
import { Backdrop } from './backdrop.ts'
import { checkChat, checkHooks } from './claude-checks.ts'
import type { SelfTestCheck } from './context.ts'
import { checkHotkeyPress, checkHotkeyRegistration } from './hotkey-checks.ts'
import { createErrorOutcome } from './outcome.ts'
import { TerminalUser } from './terminal-user.ts'
import {
  checkCapture,
  checkClickThrough,
  checkHitTest,
  checkPetClick,
  checkTransparency,
  checkWindow,
} from './window-checks.ts'

/** Allows time for the user to confirm the system's microphone permission prompt. */
const AUDIO_TIMEOUT_MS = 60_000

const CHECKS: Record<SelfTestCheckName, SelfTestCheck> = {
  window: checkWindow,
  transparency: checkTransparency,
  'hit-test': checkHitTest,
  chat: checkChat,
  hooks: checkHooks,
  'hotkey-registration': checkHotkeyRegistration,
  'audio-playback': checkAudioPlayback,
  speaker: checkSpeaker,
  microphone: checkMicrophone,
  'hotkey-press': checkHotkeyPress,
  'pet-click': checkPetClick,
  'click-through': checkClickThrough,
  capture: checkCapture,
}

/** Provides the checks of `bori doctor --self-test`. Each waits for `featuresStarted`. */
export function provideSelfTest(core: HostCore, featuresStarted: Promise<void>): void {
  const backdrop = new Backdrop(core)
  const user = new TerminalUser()
  const audioReported = new Emitter<AudioResult>()
  let sound: Buffer | undefined

  async function requestAudio(kind: AudioRequest['kind']): Promise<AudioResult> {
    const { promise, resolve } = Promise.withResolvers<AudioResult>()
    using _subscription = audioReported.on(resolve)
    service.emit('audioRequested', { kind })
    const result = await withTimeout(promise, AUDIO_TIMEOUT_MS, () => {
      throw new UserError(`No audio result within ${AUDIO_TIMEOUT_MS} ms`, 'timeout')
    })
    if (result.error) throw new UserError(result.error, 'audio_device')
    return result
  }

  function playSound(wav: Buffer): Promise<AudioResult> {
    sound = wav
    return requestAudio('play')
  }

  const service = core.services.provide(selfTestService, {
    state: () => ({ backdrop: backdrop.state, question: user.question }),
    commands: {
      getDisplay() {
        const { screens, isComposited, isWayland = false } = core.desktop.display
        const sizes = screens.map(({ bounds: { width, height }, scale }) => ({ width, height, scale }))
        return { screens: sizes, isComposited, isWayland }
      },
      async runCheck({ name, isAttended, hotkeys }) {
        await featuresStarted
        const context = { core, backdrop, hotkeys, playSound, measureMicrophone: () => requestAudio('listen') }
        return CHECKS[name]({ ...context, user: isAttended ? user : undefined }).catch(createErrorOutcome)
      },
      answer: ({ id, text }) => user.submitAnswer(id, text),
      reportClick: (point) => backdrop.clicked.emit(point),
      reportAudio: (result) => audioReported.emit(result),
    },
  })
  core.server.addRoute('beeps', { maxBytes: 0, handle: () => sound })
  for (const emitter of [backdrop.changed, user.changed]) emitter.on(service.notifyChanged)
}
