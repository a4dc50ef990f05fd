import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runBori } from '../kit/bori.ts'
import { GENERATED_TITLE } from './kit/model.ts'
import { describeAgent } from './kit/scenario.ts'
import { type AgentTerminal, ENTER, ESCAPE } from './kit/terminal.ts'

const DIALOG_TEXT = 'Would you like to'

async function waitUntilReady(terminal: AgentTerminal) {
  const isAskingForTrust = () => terminal.readScreen().includes('Trust all')
  await terminal.waitFor('the prompt', () => isAskingForTrust() || terminal.readScreen().includes('test-model default'))
  await terminal.pressUntil(`2${ENTER}`, () => !isAskingForTrust(), 5_000)
  await terminal.waitForText('test-model default')
}

describeAgent({
  id: 'codex',
  command: 'codex',
  waitUntilReady,
  dialogText: DIALOG_TEXT,
  integrationPath: '.codex/hooks.json',
  expectedTitle: GENERATED_TITLE,
  interruptKey: ESCAPE,
  canAnswer: true,
  addTests(context) {
    test('a patch is shown as one diff for each file', async () => {
      const { cwd } = context.fixture
      writeFileSync(join(cwd, 'list.txt'), 'one\ntwo\n')
      writeFileSync(join(cwd, 'old.txt'), 'unused\n')
      const patch = [
        'Begin Patch',
        'Add File: new.txt\n+three',
        'Update File: list.txt\n*** Move to: moved.txt\n@@\n-two\n+2',
        'Delete File: old.txt',
        'End Patch',
      ]
      const cmd = `apply_patch <<EOF\n${patch.map((line) => `*** ${line}\n`).join('')}EOF`
      await context.submit(`call: exec_command ${JSON.stringify({ cmd })}`)
      const { preview, warnings } = await context.pet.waitForPrompt()
      expect(warnings).toContainEqual(expect.objectContaining({ excerpt: join(cwd, 'moved.txt') }))
      expect(preview.files).toMatchObject([
        { lines: [{ text: 'one' }, { change: 'removed', text: 'two' }, { text: '2' }] },
        { operation: 'create', lines: [{ text: 'three' }] },
        { operation: 'delete', lines: [{ text: 'unused' }] },
      ])
      await context.pet.answer({ choice: 'deny', stopsTurn: true })
      await context.waitForStatus('aborted')
      expect(existsSync(join(cwd, 'old.txt'))).toBe(true)
    })

    test('Always allow saves the rule that the request showed, and a reply sent meanwhile is queued', async () => {
      await context.submit('run: mkdir always')
      expect((await context.pet.waitForPrompt()).always).toEqual({ rules: ['mkdir always *'], scope: 'user' })
      await context.sendMessage('say: queued')
      await context.pet.answer({ choice: 'always' })
      await context.terminal.waitForText('Echo queued')
      await context.waitForStatus('done')
      const rules = readFileSync(join(context.fixture.sandbox.env.HOME!, '.codex/rules/default.rules'), 'utf8')
      expect(rules).toContain('["mkdir", "always"]')
    })

    test('a question is answered from the pet', async () => {
      const options = ['Red', 'Blue'].map((label) => ({ label, description: label }))
      const questions = [{ id: 'colour', header: 'C', question: 'Colour?', options }]
      await context.submit(`call: request_user_input ${JSON.stringify({ questions })}`)
      await context.waitForStatus('waiting_permission')
      await context.pet.answer({ choice: 'allow', answers: { 'Colour?': 'Teal' } })
      await context.waitForStatus('done')
      const [rolloutPath] = globSync(join(context.fixture.sandbox.env.HOME!, '.codex/sessions/**/*.jsonl'))
      expect(readFileSync(rolloutPath!, 'utf8')).toMatch(/"function_call_output".*colour.*Teal/)
    })

    test('after `bori disconnect` only the terminal asks, and `bori connect` brings the request back', async () => {
      const { fixture, pet, terminal } = context
      await context.submit('run: touch reconnected.txt')
      await pet.waitForPrompt()
      await runBori(fixture.sandbox, ['disconnect'])
      await pet.waitForNoPrompt()
      expect(await context.waitForStatus('waiting_permission')).toMatchObject({ messaging: 'notConnected' })
      expect(await context.sendMessage('say: refused')).toEqual({ status: 'failed', reason: 'notConnected' })
      await terminal.waitForText(DIALOG_TEXT)
      await runBori(fixture.sandbox, ['connect'])
      await pet.answer({ choice: 'allow' })
      await context.waitForStatus('done')
      expect(existsSync(join(fixture.cwd, 'reconnected.txt'))).toBe(true)
    })

    test('its quota is in `bori usage`', async () => {
      expect(await context.fixture.runJson('usage')).toMatchObject([
        { agent: 'codex', window: 'five_hour', percent: 61 },
        { agent: 'codex', window: 'seven_day', percent: 18 },
      ])
    })

    test('a session outside the daemon waits without a request in the pet, and takes a reply', async () => {
      const { fixture, pet, waitForStatus } = context
      const terminal = fixture.openTerminal('codex --no-daemon')
      await waitUntilReady(terminal)
      await fixture.submit(terminal, 'run: touch alone.txt')
      await terminal.waitForText(DIALOG_TEXT)
      const findSession = async () =>
        (await pet.sessions.call('list')).sessions.find(({ id }) => id !== context.sessionId)
      const { id } = await terminal.waitFor('its row', findSession)
      await waitForStatus('waiting_permission', id)
      expect(pet.states.permissions.pendingCount).toBe(0)
      await terminal.pressUntil(ENTER, () => !terminal.readScreen().includes(DIALOG_TEXT))
      await waitForStatus('done', id)
      await context.sendMessage('hang outside', id)
      await waitForStatus('working', id)
      await terminal.kill()
      expect(await waitForStatus('aborted', id)).toMatchObject({ live: false })
    })
  },
})
