import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { describeError, getErrorMessage } from '../../src/common/errors.ts'
import { setUiLocale } from '../../src/common/localization.ts'
import { JsonStore } from '../../src/platform/store.ts'

afterEach(() => setUiLocale('en'))

const describeField = (schema: z.ZodType, value: unknown, key = 'x') =>
  getErrorMessage(z.object({ [key]: schema }).safeParse({ [key]: value }).error)
const unionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('a') }),
  z.object({ kind: z.literal('b') }),
])

test.each<[z.ZodType, unknown, string, string]>([
  [z.number(), null, 'must be a number, not an empty value', '빈 값 대신 숫자가 필요해요'],
  [z.boolean(), undefined, 'is missing, and must be true or false', 'true나 false가 필요한데 값이 없어요'],
  [z.int(), 1.5, 'must be a whole number, not 1.5', '1.5 대신 정수가 필요해요'],
  [z.number().positive(), 0, 'must be more than 0, not 0', '0 대신 0보다 큰 수가 필요해요'],
  [z.number().max(10_080), 20_000, 'must be at most 10,080, not 20000', '20000 대신 10,080 이하의 수가 필요해요'],
  [z.string().max(2), 'abc', 'must have at most 2 characters, not 3', '2자까지만 쓸 수 있는데 지금은 3자예요'],
  [z.array(z.number()).min(1), [], 'must have at least 1 item, not 0', '1개 이상이 필요한데 지금은 0개예요'],
  [z.enum(['a', 'b']), 'c\n\u001b', 'must be “a” or “b”, not “c”', '“c” 대신 “a”, “b” 중 하나가 필요해요'],
  [z.guid(), 'no', 'must be a UUID, not “no”', '“no” 대신 UUID가 필요해요'],
  [
    z.string().or(z.array(z.string())),
    {},
    'must be text in quotes, not an object',
    '객체 대신 따옴표로 감싼 글자가 필요해요',
  ],
  [z.string().refine(() => false), 'z', 'cannot be “z”', '“z” 값을 쓸 수 없어요'],
  [z.strictObject({}), { y: 1 }, 'has unknown keys: “y”', '알 수 없는 항목이 있어요: “y”'],
])(
  'schema issue %# is a sentence with the field and the value, in both languages',
  (schema, value, english, korean) => {
    expect(describeField(schema, value)).toBe(`“x” ${english}`)
    setUiLocale('ko')
    expect(describeField(schema, value)).toBe(`“x”에는 ${korean}`)
  },
)

test('a discriminator is named with its options, and a secret is never quoted', () => {
  expect(describeField(unionSchema, { kind: 'c' })).toBe('“x.kind” must be “a” or “b”, not “c”')
  expect(describeField(z.string(), 123_456, 'password')).toBe('“password” must be text in quotes')
  expect(describeField(z.record(z.string(), z.string()), { PIN: 123_456 }, 'env')).not.toContain('123')
})

test('a thrown schema or file error is a sentence that does not point to the doctor', async () => {
  const schemaError = await z.number().parseAsync('a').catch(describeError)
  expect(schemaError).toEqual({ message: expect.stringContaining('(the value must be a number, not “a”). Try again') })
  const readOnlyError = Object.assign(new Error('raw'), { code: 'EROFS', syscall: 'open', path: '/h/chat.json.12.tmp' })
  expect(describeError(readOnlyError).message).toMatch(/^Bori cannot use \/h\/chat\.json: the disk is read-only\. Make/)
})

test('a store accepts a trailing comma, and locates a syntax error without quoting the file', () => {
  const directory = mkdtempSync(join(tmpdir(), 'bori-store-'))
  onTestFinished(() => rmSync(directory, { recursive: true }))
  const store = new JsonStore(join(directory, 'store.json'), 1, z.object({ folders: z.array(z.string()) }))
  writeFileSync(store.path, '\ufeff{"folders": ["/a",]}')
  expect(store.read()).toEqual({ folders: ['/a'] })
  writeFileSync(store.path, '{\n"folders": [hunter2]}')
  expect(() => store.read()).toThrow(/cannot be read \(double quotes are missing at line 2, column 13\)/)
})
