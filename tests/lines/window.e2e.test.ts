import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { MacLine } from '../../src/phone/mac/line.ts'
import { MacTools } from '../../src/phone/mac/tools.ts'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { getControlPositions, type ScreenAppearance } from './drawn-screen.ts'
import { startFakeMac } from './fake-mac.ts'
import { buildChallengeSteps, buildReplyStep, SIP_PASSWORD, startLossyRelay, startSipp } from './sipp.ts'

test('a SIP account, the checklist and a calibration are set up in the window', async () => {
  const appearance: ScreenAppearance = { scale: 1, dark: false, keys: 'odd' }
  const mac = await startFakeMac(appearance)
  onTestFinished(() => mac.close())
  const peer = await startSipp([...buildChallengeSteps('REGISTER', 1), buildReplyStep('200 OK')])
  const sandbox = await createSandbox()
  onTestFinished(() => sandbox.close())
  sandbox.writeSettings({ language: 'en', audio: { stt: { provider: 'command', command: 'cat {path}' } } })
  mac.state.allowed.screen = false
  const desktop = await startDesktop(sandbox, {
    env: { ...mac.env, TMPDIR: sandbox.env.TMPDIR!, PATH: `${mac.bin}:${sandbox.env.PATH}` },
  })
  const panel = await desktop.openPanel('Settings')
  const section = panel.locator('bori-line-settings')
  const clickButton = (name: string) => panel.getByRole('button', { name, exact: true }).click()

  await section.locator('summary').first().click()
  await section.getByLabel('Server').fill(`sip:bori@${peer.settings.server}`)
  await section.getByLabel('Password').fill(SIP_PASSWORD)
  await section.getByText('Now: SIP account').waitFor()
  await section.getByLabel('Password').press('Tab')
  await clickButton('Check account')
  await section.getByText('Signed in').waitFor()
  expect(await section.getByLabel('Password').inputValue()).toBe('')
  expect(await getAccessibilityViolations(panel)).toEqual([])

  // The reply to a second check is held until the server has been edited.
  let isHeld = true
  let requestCount = 0
  const relayAddress = await startLossyRelay(peer.port, () => isHeld && ++requestCount > 0)
  await section.getByLabel('Server').fill(relayAddress)
  await clickButton('Check account')
  await expect.poll(() => requestCount).toBeGreaterThan(0)
  await section.getByLabel('Server').fill('127.0.0.1:9')
  await section.getByLabel('Server').press('Tab')
  await section.getByText('bori@127.0.0.1:9', { exact: true }).waitFor()
  isHeld = false
  await section.locator('[aria-busy=false]').waitFor()
  expect(await section.getByRole('alert').count()).toBe(0)

  await section.getByRole('button', { name: 'Set up: Your iPhone' }).click()
  await clickButton('Open: Screen Recording')
  await expect.poll(() => mac.state.opened.join()).toContain('Privacy_ScreenCapture')
  expect(await getAccessibilityViolations(panel)).toEqual([])
  mac.state.allowed.screen = true
  await clickButton('Check again')
  // Shortens the countdown, which is the page's only 1 s timer here.
  await panel.evaluate(
    '{ const later = setTimeout; window.setTimeout = (work, wait) => later(work, wait === 1000 ? 1 : wait) }',
  )
  const calibrate = (name: string) =>
    panel.getByRole('group', { name }).getByRole('button', { name: 'Calibrate' }).click()
  await calibrate('Mute button')
  for (const [step, isMuted] of [
    [1, false],
    [2, false],
    [1, false],
    [2, true],
  ]) {
    await panel.getByText(`Step ${step} of 2`).waitFor()
    const { x, y } = getControlPositions(appearance, 'call').mute!
    Object.assign(mac.state, { stage: 'call', isMuted, pointer: { x: x + Number(step), y } })
    await clickButton('Point')
    if (step === 2 && !isMuted) await panel.getByText('looks the same as before').waitFor()
  }
  await panel.getByText('Ready to call').waitFor()
  await calibrate('Keypad')
  for (const [step, name] of ['toggle', '1', '#'].entries()) {
    await panel.getByText(`Step ${step + 1} of 3`).waitFor()
    Object.assign(mac.state, {
      stage: step === 0 ? 'call' : 'keypad',
      pointer: getControlPositions(appearance, 'keypad')[name],
    })
    await clickButton('Point')
  }
  await panel.getByRole('group', { name: 'Keypad' }).getByRole('button', { name: 'Reset' }).waitFor()
  expect(mac.state.clicks).toEqual([])

  mac.state.stage = 'idle'
  const calibration = JSON.parse(readFileSync(join(sandbox.paths.home, 'mac-keypad.json'), 'utf8'))
  const call = await new MacLine(new MacTools(mac.env), calibration).dial(
    '0800000001',
    () => {},
    new AbortController().signal,
  )
  await call.press('8').finally(() => call.hangUp())
  expect(mac.state.clicks).toEqual(['green', 'mute', 'toggle', '8', 'red'])
})
