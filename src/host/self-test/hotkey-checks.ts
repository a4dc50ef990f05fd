import { setTimeout as sleep } from 'node:timers/promises'
import { getMessages } from '../../common/localization.ts'
import type { SelfTestOutcome } from '../../protocol/self-test.ts'
import type { SelfTestCheck } from './context.ts'
import { createOutcome, skipCheck } from './outcome.ts'

const messages = getMessages('selfTest', 'questions')

/** No default uses it, so the user's running pet does not hold it. */
const TEST_HOTKEY = 'Ctrl+Alt+Shift+K'
/** NW.js reports only a registration that fails. */
const REJECTION_DELAY_MS = 1500

export const checkHotkeyRegistration: SelfTestCheck = async ({ core, hotkeys }) => {
  if (!hotkeys) return skipCheck('petRunning')
  using registrations = new DisposableStack()
  for (const key of hotkeys) registrations.use(core.hotkeys.register(key, () => {}))
  await sleep(REJECTION_DELAY_MS)
  const rejectedKeys = hotkeys.filter((key) => core.hotkeys.rejectedKeys.has(key))
  return createOutcome(rejectedKeys.length > 0 ? 'hotkeyRejected' : undefined, {
    measurements: { keyCount: hotkeys.length, rejectedCount: rejectedKeys.length },
    detail: rejectedKeys.join(', '),
  })
}

export const checkHotkeyPress: SelfTestCheck = async ({ core: { hotkeys }, user }) => {
  if (!user) return skipCheck('unattended')
  const { promise, resolve } = Promise.withResolvers<SelfTestOutcome>()
  using _rejections = hotkeys.changed.on(() => {
    if (hotkeys.rejectedKeys.has(TEST_HOTKEY)) resolve(createOutcome('hotkeyRejected', { detail: TEST_HOTKEY }))
  })
  using _registration = hotkeys.register(TEST_HOTKEY, () => resolve(createOutcome(undefined)))
  const key = process.platform === 'darwin' ? 'Control+Option+Shift+K' : TEST_HOTKEY
  return await user.requestAction(messages.hotkey({ key }), promise, 'hotkeyLost')
}
