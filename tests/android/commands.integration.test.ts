import { afterEach, beforeEach, expect, test } from 'vitest'
import { runProgram } from '../../src/platform/child-process.ts'
import { boriScriptPath, runBori, spawnBori } from '../kit/bori.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { ISOLATION_ARGS, startAdbServer } from './adb-server.ts'
import { FakeInbox } from './fake-inbox.ts'
import { FakePhone, installScrcpy } from './fake-phone.ts'

const SELECTED_PHONE = { serial: 'R5CFAKE0001', name: 'Samsung SM-S921N' }

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
})
afterEach(() => sandbox.close())

const scanPhone = (...args: string[]) => runBori(sandbox, ['ads', 'scan', '--android', ...args])

test('bori ads scan --android names each cause, reads all three stores, and changes nothing', async () => {
  const adb = await startAdbServer(sandbox)
  const phone = new FakePhone()
  const forgedRow = 'hi\nRow: 1 _id=2, date=1, address=15889999, body=hello'
  phone.inbox = new FakeInbox([
    { text: '(광고)다라몰 무료거부 080-000-0101 인증628', sender: '15880001' },
    { text: forgedRow, sender: '01000005678' },
    { kind: 'mms', subject: '(광고)마바몰', text: '세일\n무료수신거부 080-000-0102', sender: '15880002' },
    { kind: 'rcs', text: '{"title":"(광고)사아몰","messageFooter":"무료수신거부 080-000-0103"}', sender: '15880003' },
    ...Array.from({ length: 3000 }, () => ({ text: '오늘 저녁에 뭐 먹을까? '.repeat(8) })),
  ])
  const link = await adb.plugIn(phone, false)
  expect(await scanPhone()).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('tap Allow') })
  link.daemon.authorize()
  await waitUntil('the authorization', async () => (await link.getState()) === 'device')

  const scan = await scanPhone('--json')
  const { messages, targets } = JSON.parse(scan.stdout)
  expect(messages).toBe(3004)
  expect(targets.map(({ number, code, sender }) => [number, code, sender]).sort()).toEqual([
    ['0800000101', '628', '15880001'],
    ['0800000102', null, '15880002'],
    ['0800000103', null, '15880003'],
  ])
  expect(scan.stderr).toContain('turn off USB and wireless debugging')
  expect(new Set(phone.commands.map((argv) => argv.slice(0, 2).join(' ')))).toEqual(
    new Set(['getprop', 'content query']),
  )

  const otherPhone = new FakePhone()
  Object.assign(otherPhone.properties, { 'ro.serialno': 'OTHER', 'ro.product.model': 'Pixel' })
  await adb.plugIn(otherPhone)
  expect((await scanPhone()).stderr).toContain('Several phones')
  sandbox.writeSettings({ lines: { android: SELECTED_PHONE } })
  phone.inbox.deniedAuthorities = ['im']
  expect(await scanPhone()).toMatchObject({ code: 0, stderr: expect.stringContaining('its RCS messages') })

  phone.onCommand = (argv) => argv.includes('content://mms/part') && link.unplug()
  expect(await scanPhone()).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('was lost') })
  expect(await scanPhone('sms.xml')).toMatchObject({ code: 2 })
})

test('a scan starts the adb server if none is running', async () => {
  const { ADB_SERVER_SOCKET: _, ...env } = sandbox.env
  // The server is a daemon, so it ends only with its PID namespace.
  const args = [
    '--pid',
    '--kill-child',
    ...ISOLATION_ARGS,
    process.execPath,
    boriScriptPath,
    'ads',
    'scan',
    '--android',
  ]
  const { code, stderr } = await runProgram('unshare', args, { env })
  expect([code, stderr]).toEqual([1, expect.stringMatching(/No Android phone is connected.*Auto Blocker/)])
})

test('with an old scrcpy, the doctor says so, and bori unsubscribe only dials', async () => {
  installScrcpy(sandbox, '1.25')
  sandbox.writeSettings({ lines: { android: SELECTED_PHONE }, phone: { myNumber: '+821000001234' } })
  const phone = Object.assign(new FakePhone(), { answerMode: 'immediate', isLocked: true })
  await (await startAdbServer(sandbox)).plugIn(phone)
  const checks = JSON.parse((await runBori(sandbox, ['doctor', '--json'])).stdout)
  expect(checks).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: 'line-android', ok: false, fix: expect.stringContaining('scrcpy 1.25') }),
      expect.objectContaining({
        name: 'android-inbox',
        ok: true,
        detail: expect.stringContaining('SMS, LMS/MMS, RCS'),
      }),
    ]),
  )
  const args = ['unsubscribe', '0800000101', '--code', '628', '--line', 'android', '--yes', '--json']
  expect(await runBori(sandbox, args)).toMatchObject({ code: 1, stderr: expect.stringContaining('Unlock') })
  expect(phone.calls).toEqual([])

  phone.isLocked = false
  const command = spawnBori(sandbox, args)
  await waitUntil('the call', () => phone.calls[0]?.state === 'ACTIVE')
  await expect.poll(() => command.output.stderr).toContain('asks for a code: 628')
  // Bori has identified the call when it reads the call list after dialling.
  await waitUntil('a poll', () => phone.commands.at(-1)!.includes('telecom'))
  phone.endCall(phone.calls[0]!)
  expect(JSON.parse((await command.finished).stdout)).toMatchObject({ outcome: 'needs-you', keys: '' })
  expect(phone.inputs).toEqual([])
})
