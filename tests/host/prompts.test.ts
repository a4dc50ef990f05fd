import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Emitter } from '../../src/common/emitter.ts'
import { escapeInvisibleCharacters } from '../../src/common/visible-text.ts'
import { HotkeyRegistry } from '../../src/host/core/desktop/hotkeys.ts'
import { getBubblesLayout, getPanelBounds } from '../../src/host/core/desktop/layout.ts'
import { toPermissionAnswer } from '../../src/host/core/permissions/responses.ts'
import { isUsableHotkey } from '../../src/protocol/hotkey.ts'
import type { ShellEvent } from '../../src/protocol/shell.ts'
import { toClaudeDecision } from '../../src/session/agents/claude/permissions.ts'
import { createTestSandbox } from '../chat/harness.ts'
import { describeToolCall } from './claude-request.ts'

const seededRuns = { seed: 11, numRuns: 300 }
const describeCall = (toolName: string, input: Record<string, unknown>) => describeToolCall({ toolName, input })

test('a prompt contains the entire tool input', async () => {
  const command = `echo ${'x'.repeat(500_000)}; rm -rf ~`
  expect(await describeCall('Bash', { command, dangerouslyDisableSandbox: true })).toMatchObject({
    preview: { command },
    fields: [{ name: 'dangerouslyDisableSandbox', value: 'true' }],
  })
  expect(await describeCall('mcp__mail__send_now', { to: ['a'] })).toMatchObject({
    preview: { kind: 'mcp', server: 'mail', tool: 'send_now' },
    fields: [{ name: 'to', value: '[\n  "a"\n]' }],
  })
  expect((await describeCall('Edit', { file_path: 7, old_string: 'a' })).fields).toHaveLength(2)

  const file_path = join((await createTestSandbox()).root, 'a.txt')
  writeFileSync(file_path, 'cat\nkeep\ncat\n')
  const getDiffLines = async (toolName: string, input: object) => {
    const { preview }: any = await describeCall(toolName, { file_path, ...input })
    return preview.files[0].lines.map((line: any) => `${line.change} ${line.text}`)
  }
  expect(await getDiffLines('Edit', { old_string: 'cat', new_string: '$&dog', replace_all: true })).toEqual([
    'removed cat',
    'added $&dog',
    'same keep',
    'removed cat',
    'added $&dog',
  ])
  expect(await getDiffLines('Write', { content: 'keep\n' })).toEqual(['removed cat', 'same keep', 'removed cat'])
  expect(await getDiffLines('Edit', { old_string: 'absent', new_string: 'new' })).toEqual([
    'removed absent',
    'added new',
  ])
})

test('Always allow never echoes a change of mode or a new directory', () => {
  const rule = {
    type: 'addRules',
    behavior: 'allow',
    destination: 'localSettings',
    rules: [{ toolName: 'Bash', ruleContent: 'ls' }],
  }
  const suggestions = [{ type: 'setMode', mode: 'acceptEdits' }, rule, { type: 'addDirectories', directories: ['/'] }]
  expect(toClaudeDecision({ toolName: 'Bash', input: {}, suggestions }, { choice: 'always' })).toEqual({
    behavior: 'allow',
    updatedPermissions: [rule],
  })
})

test('a withdrawn request gets no decision, and an Always allow that was not offered grants nothing', async () => {
  const prompt = await describeCall('Bash', {})
  expect(toPermissionAnswer(prompt, undefined)).toBeUndefined()
  expect(toPermissionAnswer(prompt, { choice: 'always' })).toEqual({ choice: 'allow' })
})

test('hidden and direction-changing characters are shown by their codes, and plain text is unchanged', async () => {
  expect(escapeInvisibleCharacters('ls\u202e\u200b\r\u001b[2K\u00a0\u3164\u{e0041}')).toBe(
    'ls‹U+202E›‹U+200B›‹U+000D›‹U+001B›[2K‹U+00A0›‹U+3164›‹U+E0041›',
  )
  expect(escapeInvisibleCharacters('echo "보리 🐶"\n\tdone')).toBe('echo "보리 🐶"\n\tdone')
  await fc.assert(
    fc.property(
      fc.string({ unit: 'binary' }),
      (text) => !/[\p{Cc}\p{Cf}]/u.test(escapeInvisibleCharacters(text).replace(/[\n\t]/g, '')),
    ),
    seededRuns,
  )
})

test('bubbles and the panel stay on the pet’s screen wherever the pet is', async () => {
  const createIntArbitrary = (min: number, max: number) => fc.integer({ min, max })
  const area = fc.record({
    x: createIntArbitrary(-3000, 3000),
    y: createIntArbitrary(-2000, 2000),
    width: createIntArbitrary(640, 3840),
    height: createIntArbitrary(480, 2160),
  })
  await fc.assert(
    fc.property(
      area,
      createIntArbitrary(-5, 105),
      createIntArbitrary(-5, 105),
      createIntArbitrary(0, 2000),
      (workArea, xPercent, yPercent, height) => {
        const screens = [{ id: 1, bounds: workArea, workArea, scale: 1 }]
        const pet = {
          x: workArea.x + ((workArea.width - 130) * xPercent) / 100,
          y: workArea.y + ((workArea.height - 140) * yPercent) / 100,
          width: 130,
          height: 140,
        }
        for (const window of [
          getBubblesLayout(pet, height, screens).bounds,
          getPanelBounds(pet, { width: 460, height: 660 }, screens),
        ]) {
          expect(window.x).toBeGreaterThanOrEqual(workArea.x)
          expect(window.y).toBeGreaterThanOrEqual(workArea.y)
          expect(window.x + window.width).toBeLessThanOrEqual(workArea.x + workArea.width)
          expect(window.y + window.height).toBeLessThanOrEqual(workArea.y + workArea.height)
        }
      },
    ),
    seededRuns,
  )
})

test('a hotkey that is held down counts once, and keys of input methods cannot be bound', () => {
  const events = new Emitter<ShellEvent>()
  let now = 10_000
  let pressCount = 0
  new HotkeyRegistry({ on: events.on, send() {} }, () => now).register('Ctrl+Alt+Y', () => pressCount++)
  for (const gap of [0, 660, ...Array(100).fill(40), 2000]) {
    now += gap
    events.emit({ type: 'hotkey', key: 'Ctrl+Alt+Y' })
  }
  expect(pressCount).toBe(2)
  expect(
    ['Ctrl+Space', 'Shift+Space', 'Command+Space', 'Alt+Tab', 'Shift+A', 'Y', 'Ctrl+Lang1'].filter(isUsableHotkey),
  ).toEqual([])
})
