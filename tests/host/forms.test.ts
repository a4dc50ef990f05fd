import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { promptOnTerminal } from '../../src/host/cli/terminal-prompt.ts'
import { describeForm, toFormResult } from '../../src/host/core/permissions/form.ts'
import { PromptInbox } from '../../src/host/core/permissions/inbox.ts'
import { INPUT_GUARD_MS } from '../../src/protocol/permissions.ts'
import { describeToolCall } from './claude-request.ts'
import { requestedSchema } from './form-fixture.ts'

const terminal = vi.hoisted(() => ({ inputs: [] as string[], output: '', isAttached: true }))
vi.mock('../../src/host/cli/output.ts', async (importOriginal) => ({
  ...(await importOriginal<object>()),
  hasTerminal: () => terminal.isAttached,
  printStderr: (line) => Object.assign(terminal, { output: `${terminal.output}${line}\n` }),
  promptUser: async () => terminal.inputs.shift(),
}))

const createForm = (request) =>
  describeForm({ serverName: 'rooms', message: 'Book a room', ...request }, { kind: 'pet' })
const form = createForm({ requestedSchema })
const validContent = { email: 'a@example.com', seats: 2, room: 's' }

function answerOnTerminal(prompt, inputs, isAttached = true) {
  Object.assign(terminal, { inputs, output: '', isAttached })
  return promptOnTerminal(prompt, new AbortController().signal)
}

test.each([
  [{ email: 'a@' }, 'Email: Enter an email address'],
  [{ email: undefined }, 'Email: This is required.'],
  [{ seats: 1.5 }, 'Seats: Enter a whole number'],
  [{ seats: '2' }, 'Seats: Enter a whole number'],
  [{ seats: 9 }, 'Seats: Enter 8 or less.'],
  [{ room: 'Small' }, 'Room: Choose one'],
  [{ extras: ['Tea', 'Cake', 'Map'] }, 'Extras: Choose at most 2.'],
  [{ extras: ['Tea', 'Tea'] }, 'Extras: Choose among'],
  [{ remind: 'true' }, 'Remind me: Answer yes or no.'],
  [{ day: '2027-02-30' }, 'Day: Enter a date'],
  [{ start: '2027-03-15T14:30:00' }, 'Start: Enter a date and time'],
  [{ site: 'example.com' }, 'Site: Enter a full address'],
  [{ budget: 0 }, 'Budget: Enter 0.5 or more.'],
  [{ code: '🐶' }, 'Code: Use at least 2 characters.'],
])('the host rejects %j and keeps the form open', (change, expected) => {
  let now = 0
  const inbox = new PromptInbox(() => now)
  void inbox.add(form)
  now += INPUT_GUARD_MS
  const answer: any = { choice: 'allow', content: { ...validContent, ...change } }
  expect(() => inbox.answer(inbox.head!.id, answer)).toThrow(expected)
  expect(inbox.prompts).toHaveLength(1)
  expect(toFormResult(form, answer)).toEqual({ action: 'cancel' })
})

test('only the requested fields are sent, and only on accept', () => {
  expect(toFormResult(form, { choice: 'allow', content: { ...validContent, extra: 'x' } })).toEqual({
    action: 'accept',
    content: validContent,
  })
  const answers: any[] = [{ choice: 'deny' }, { choice: 'cancel' }, { choice: 'always' }, undefined]
  expect(answers.map((answer) => toFormResult(form, answer).action)).toEqual(['decline', 'cancel', 'cancel', 'cancel'])
})

test.each([
  [{ requestedSchema: { properties: { address: { type: 'object' } } } }, '“address”'],
  [{ requestedSchema: { properties: { size: { type: 'string', enum: [] } } } }, '“size”'],
  [{ requestedSchema: { properties: { age: { type: 'number', minimum: 2, maximum: 1 } } } }, '“age”'],
  [{ requestedSchema: { properties: {}, required: ['constructor'] } }, '“constructor”'],
  [{ requestedSchema: { type: 'array' } }, 'not a list of fields'],
  [{ message: 'a'.repeat(50_000) }, '50,000'],
  [{ mode: 'url', url: 'file:///etc/hosts' }, 'file:///etc/hosts'],
])('unsupported form %# is reported and declined', async (request, expected) => {
  const prompt = createForm(request)
  expect(toFormResult(prompt, { choice: 'allow', content: {} })).toEqual({ action: 'decline' })
  expect(await answerOnTerminal(prompt, ['y'])).toEqual({ choice: 'deny' })
  expect(terminal.output).toContain(expected)
})

test('any JSON as a field gives a field of that name or an unsupported form', async () => {
  const type = fc.constantFrom('string', 'number', 'integer', 'boolean', 'array', 'object')
  const keys = fc.constantFrom('enum', 'oneOf', 'items', 'default', 'format', 'minimum', 'maxLength', 'title')
  await fc.assert(
    fc.property(type, fc.dictionary(keys, fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 }), (type, rest) => {
      const { body } = createForm({ requestedSchema: { properties: { a: { type, ...rest } } } })
      return body.kind === 'unsupported' || (body.kind === 'fields' && body.fields[0]!.name === 'a')
    }),
    { seed: 3, numRuns: 300 },
  )
})

test('on the terminal, a form repeats an invalid field, keeps defaults and can be edited before it is sent', async () => {
  const firstPass = [
    'nope',
    ' a@example.com ',
    '',
    '1 2',
    '2',
    '2, 3',
    'n',
    '2027-03-15',
    '-',
    '',
    '1,5',
    '１.5',
    '',
    '2',
  ]
  const secondPass = ['', '3', ...Array(9).fill('')]
  expect(await answerOnTerminal(form, ['y', ...firstPass, 'e', ...secondPass, 'y'])).toEqual({
    choice: 'allow',
    content: {
      email: 'a@example.com',
      seats: 3,
      room: 'l',
      extras: ['Cake', 'Map'],
      remind: false,
      day: '2027-03-15',
      budget: 1.5,
      floor: '2',
    },
  })
  expect(terminal.output).toMatch(/Enter an email address[\s\S]*Choose one[\s\S]*Enter a number[\s\S]*Room: Large/)
  expect(await answerOnTerminal(form, ['y', 'a@example.com'])).toEqual({ choice: 'cancel' })
  expect(await answerOnTerminal(form, [''])).toEqual({ choice: 'deny' })
  expect(await answerOnTerminal(form, ['y'], false)).toEqual({ choice: 'cancel' })
})

test('on the terminal, a URL is printed in full, in the form in which it would open', async () => {
  const prompt = createForm({ mode: 'url', url: 'https://аpple.test/sign in?next=1' })
  expect(toFormResult(prompt, await answerOnTerminal(prompt, ['y']))).toEqual({ action: 'accept' })
  expect(terminal.output).toContain('https://xn--pple-43d.test/sign%20in?next=1')
})

test('on the terminal, a request shows its warning, path and reason, and defaultToNo needs a whole word', async () => {
  const request = {
    toolName: 'Bash',
    input: { command: 'rm -rf $X/*' },
    blockedPath: '/srv',
    reason: 'Check it',
    defaultToNo: true,
  }
  const prompt = await describeToolCall(request)
  expect(await answerOnTerminal(prompt, ['y'])).toEqual({ choice: 'deny' })
  expect(terminal.output).toMatch(/Path: \/srv\n.*Check it\nWarning: Deletes a path built from a variable/)
  expect(await answerOnTerminal(prompt, ['yes'])).toEqual({ choice: 'allow' })
})

test('on the terminal, a single-choice question takes one option and echoes what is sent', async () => {
  const questions = [{ question: 'Colour?', options: [{ label: 'Red' }, { label: 'Blue' }] }]
  const prompt = await describeToolCall({ toolName: 'AskUserQuestion', input: { questions } })
  expect(await answerOnTerminal(prompt, ['1 2', '2'])).toEqual({ choice: 'allow', answers: { 'Colour?': 'Blue' } })
  expect(terminal.output).toContain('Choose only one.\n→ Blue')
  expect(await answerOnTerminal(prompt, ['2.0'])).toMatchObject({ answers: { 'Colour?': '2.0' } })
})
