import { afterEach, expect, test } from 'vitest'
import { z } from 'zod'
import { getErrorMessage } from '../../src/common/errors.ts'
import { setUiLocale } from '../../src/common/localization.ts'
import '../../src/common/schema-issues.ts'
import { createRefineOptions } from '../../src/protocol/requirement.ts'

afterEach(() => setUiLocale('en'))

test('a requirement code is translated at parse time, and a secret is not quoted', () => {
  const schema = z.object({
    username: z.string().refine(() => false, createRefineOptions('sipUsername')),
    apiKey: z.string().refine(() => false, createRefineOptions('apiKey')),
  })
  const getMessages = () => getErrorMessage(schema.safeParse({ username: 'a b', apiKey: 'sk 1' }).error).split('; ')
  expect(getMessages()).toEqual([
    '“username” must be the part before the @, without spaces, not “a b”',
    '“apiKey” must be an API key, without spaces or non-English letters',
  ])
  setUiLocale('ko')
  expect(getMessages()[0]).toBe('“username”에는 “a b” 대신 띄어쓰기 없는 @ 앞부분이 필요해요')
})

test('three alternatives are listed in each locale', () => {
  const getMessage = () => getErrorMessage(z.enum(['a', 'b', 'c']).safeParse('d').error)
  expect(getMessage()).toBe('the value must be “a”, “b” or “c”, not “d”')
  setUiLocale('ko')
  expect(getMessage()).toBe('“d” 대신 “a”, “b”, “c” 중 하나가 필요해요')
})
