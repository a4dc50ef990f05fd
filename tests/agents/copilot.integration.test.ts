import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { describeAgent } from './kit/scenario.ts'
import { CTRL_C, ENTER } from './kit/terminal.ts'

const CONSENT_TEXT = 'wants elevated permissions'

describeAgent({
  id: 'copilot',
  command: 'copilot --experimental',
  async waitUntilReady(terminal) {
    // A killed Copilot holds its session until its zombie process has been reaped.
    const isShown = (text) => terminal.readScreen().includes(text)
    await terminal.waitFor('a dialog', () => isShown(CONSENT_TEXT) || isShown('Resume anyway'))
    await terminal.pressUntil(ENTER, () => !isShown('Resume anyway'))
    await terminal.waitForText(CONSENT_TEXT)
    await terminal.pressUntil(ENTER, () => !isShown(CONSENT_TEXT))
  },
  dialogText: 'Do you want to',
  integrationPath: '.copilot/extensions/bori-pet/extension.mjs',
  expectedTitle: 'say: 안녕 pomegranate',
  interruptKey: CTRL_C,
  canAnswer: true,
  headlessCommand: 'copilot -p "say: scripted"',
  addTests(context) {
    test('a new file is shown as a diff, and the reason for a denial reaches the model', async () => {
      const path = join(context.fixture.cwd, 'new.txt')
      await context.submit(`call: create ${JSON.stringify({ path, file_text: 'one\n' })}`)
      const { preview, fields } = await context.pet.waitForPrompt()
      expect(preview.files).toMatchObject([{ operation: 'create', lines: [{ change: 'added', text: 'one' }] }])
      expect(fields).toEqual([])
      await context.pet.answer({ choice: 'deny', reason: 'Use another name' })
      await context.waitForStatus('done')
      const logPath = join(
        context.fixture.sandbox.env.HOME!,
        '.copilot/session-state',
        context.sessionId,
        'events.jsonl',
      )
      expect(readFileSync(logPath, 'utf8')).toMatch(/"tool.execution_complete".*Use another name/)
    })
  },
})
