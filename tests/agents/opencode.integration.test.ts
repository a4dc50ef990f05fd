import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import { getDatabasePath } from '../../src/session/agents/opencode/store.ts'
import { GENERATED_TITLE } from './kit/model.ts'
import { describeAgent } from './kit/scenario.ts'
import { ESCAPE } from './kit/terminal.ts'

describeAgent({
  id: 'opencode',
  command: 'opencode',
  waitUntilReady: (terminal) => terminal.waitForText('ctrl+p commands'),
  dialogText: 'Permission required',
  integrationPath: '.config/opencode/plugins/bori-pet.js',
  expectedTitle: GENERATED_TITLE,
  interruptKey: ESCAPE,
  canAnswer: true,
  addTests(context) {
    test('an edit is shown as a diff', async () => {
      const filePath = join(context.fixture.cwd, 'list.txt')
      writeFileSync(filePath, 'one\ntwo\n')
      await context.submit('call: edit {"filePath":"list.txt","oldString":"two","newString":"2"}')
      const { preview } = await context.pet.waitForPrompt()
      expect(preview.files).toMatchObject([
        { lines: [{ text: 'one' }, { change: 'removed', text: 'two' }, { text: '2' }] },
      ])
      await context.pet.answer({ choice: 'allow' })
      await context.waitForStatus('done')
      expect(readFileSync(filePath, 'utf8')).toBe('one\n2\n')
    })

    test('a question is answered from the pet', async () => {
      const options = ['Red', 'Blue'].map((label) => ({ label, description: '' }))
      await context.submit(
        `call: question ${JSON.stringify({ questions: [{ question: 'Colour?', header: 'C', options }] })}`,
      )
      await context.waitForStatus('waiting_permission')
      await context.pet.answer({ choice: 'allow', answers: { 'Colour?': 'Teal' } })
      await context.waitForStatus('done')
      await context.terminal.waitForText('Teal')
    })

    test('a reply leaves a session in plan mode', async () => {
      const { fixture, terminal } = context
      await terminal.pressUntil('\t', () => terminal.readScreen().includes('Plan · '), 10_000)
      await context.submit('say: planning')
      await terminal.waitForText('Echo planning')
      await context.sendMessage('say: still planning')
      await terminal.waitForText('Echo still planning')
      await context.waitForStatus('done')
      using database = new DatabaseSync(getDatabasePath(fixture.sandbox.paths), { readOnly: true })
      expect(database.prepare("SELECT data ->> 'agent' AS agent FROM message ORDER BY id DESC").get()?.agent).toBe(
        'plan',
      )
      terminal.write('\t')
    })

    test("a subagent's request belongs to its parent's row, and Always allow covers the next command", async () => {
      const task = { description: 'Task', subagent_type: 'general', prompt: 'run: mkdir first' }
      await context.submit(`call: task ${JSON.stringify(task)}`)
      expect(await context.pet.waitForPrompt()).toMatchObject({
        fromSubagent: true,
        always: { rules: ['bash(mkdir *)'] },
      })
      await context.waitForStatus('waiting_permission')
      await context.pet.answer({ choice: 'always' })
      await context.waitForStatus('done')
      await context.submit('run: mkdir second')
      await expect.poll(() => existsSync(join(context.fixture.cwd, 'second'))).toBe(true)
      await context.waitForStatus('done')
      expect((await context.pet.sessions.call('list')).sessions).toHaveLength(1)
    })
  },
})
