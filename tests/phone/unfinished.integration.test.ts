import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startHost } from '../kit/bori.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox } from '../kit/sandbox.ts'

test('the numbers that a batch has left survive a crash and a quit, and need a new consent', async () => {
  const sandbox = await createSandbox()
  onTestFinished(() => sandbox.close())
  sandbox.writeSettings({ lines: { use: 'off' } })
  const path = join(sandbox.paths.home, 'phone', 'unfinished.json')

  async function startPhoneHost() {
    const host = await startHost(sandbox)
    const [phone, permissions, bubble] = ['phone', 'permissions', 'bubble'].map((name) =>
      host.page.getService<any>(name),
    )
    const state: any = {}
    for (const service of [phone, permissions, bubble]) service.watch((next) => Object.assign(state, next))
    /** Selects every row of the consent bubble, and reports the first call as done. */
    async function completeFirstCall() {
      const { id, rows } = await waitUntil('the consent bubble', () => state.head)
      const answer = { choice: 'allow', rows: rows.map((row: any) => row.id) }
      await waitUntil('the batch', () => state.batch ?? permissions.call('answer', { id, answer }).catch(() => {}))
      await phone.call('reportManualCall', { batchId: state.batch.id, jobIndex: 0, isCompleted: true })
    }
    const getNotice = () => waitUntil('the notice', () => state.messages?.[0])
    return { ...host, phone, bubble, state, completeFirstCall, getNotice }
  }

  const first = await startPhoneHost()
  const targets = [{ number: '0800000101' }, { number: '0800000102', code: '628' }, { number: '0800000103' }]
  await Promise.all([first.phone.call('requestCalls', { targets }), first.completeFirstCall()])
  first.child.kill('SIGKILL')
  await first.finished

  const second = await startPhoneHost()
  const notice = await second.getNotice()
  expect(notice.text.split('\n').slice(1)).toEqual(['080-000-0102', '080-000-0103'])
  expect(second.state.batch).toBeUndefined()
  await Promise.all([second.bubble.call('dismiss', { id: notice.id, action: 0 }), second.completeFirstCall()])
  expect(second.state.batch.jobs).toMatchObject(targets.slice(1))
  await second.stop()

  const third = await startPhoneHost()
  expect(await third.getNotice()).toMatchObject({ title: '1 opt-out call is left' })
  await third.bubble.call('dismiss', { id: notice.id, action: 1 })
  expect(existsSync(path)).toBe(false)
  await third.stop()

  writeFileSync(path, '{')
  expect((await (await startPhoneHost()).getNotice()).text).toContain(path)
  expect(readFileSync(path, 'utf8')).toBe('{')
})
