import { expect, test } from 'vitest'
import { describeAgent } from './kit/scenario.ts'
import { ESCAPE } from './kit/terminal.ts'

describeAgent({
  id: 'gemini',
  command: 'gemini',
  waitUntilReady: (terminal) => terminal.waitForText('Type your message'),
  dialogText: 'Allow execution of',
  integrationPath: '.gemini/settings.json',
  expectedTitle: 'say: 안녕 pomegranate',
  interruptKey: ESCAPE,
  canAnswer: false,
  headlessCommand: 'gemini -p "say: scripted"',
  addTests(context) {
    test('a wait for a tool whose approval leaves no trace is unconfirmed once the terminal has had input', async () => {
      const { terminal, pet, sessionId } = context
      await context.submit(`call: web_fetch ${JSON.stringify({ prompt: `${context.fixture.model.url}/page` })}`)
      await terminal.waitForText('Do you want to proceed')
      await context.waitForStatus('waiting_permission')
      terminal.write('\x1b[B')
      await expect
        .poll(() => pet.findCard(sessionId))
        .toMatchObject({ status: 'waiting_permission', isUnconfirmed: true })
      await terminal.pressUntil(ESCAPE, () => !terminal.readScreen().includes('Do you want to proceed'))
      expect((await context.waitForStatus('aborted')).isUnconfirmed).toBeUndefined()
    })
  },
})
