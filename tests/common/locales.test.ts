import { IntlMessageFormat } from 'intl-messageformat'
import { expect, onTestFinished, test } from 'vitest'
import { catalogs } from '../../src/common/locales/index.ts'
import { getMessages, setUiLocale } from '../../src/common/localization.ts'

/** Maps `feature.table.key` to the message. */
const flattenCatalog = (node, prefix = '') =>
  Object.entries(node).flatMap(([key, value]) =>
    typeof value === 'string' ? [[prefix + key, value]] : flattenCatalog(value, `${prefix}${key}.`),
  )

function listArguments(message) {
  const names = new Set()
  JSON.stringify(new IntlMessageFormat(message, 'en', undefined, { ignoreTag: true }).getAst(), (_key, node) => {
    // Type 0 is literal text.
    if (node?.type > 0 && typeof node.value === 'string') names.add(node.value)
    return node
  })
  return names
}

const english = new Map<string, string>(flattenCatalog(catalogs.en))

test.each(Object.keys(catalogs))('the %s catalog has every key, and no argument that English lacks', (locale) => {
  const translated = new Map<string, string>(flattenCatalog(catalogs[locale]))
  expect([...english.keys()].filter((key) => !translated.has(key))).toEqual([])
  const mismatched = [...translated].filter(
    ([key, message]) => !listArguments(message).isSubsetOf(listArguments(english.get(key))),
  )
  expect(mismatched).toEqual([])
})

test('a message follows the locale, and falls back to English where a translation is missing', () => {
  const { chat } = catalogs.ko
  onTestFinished(() => {
    catalogs.ko.chat = chat
    setUiLocale('en')
  })
  const messages = getMessages('chat', 'sessionBar')
  setUiLocale('ko')
  expect(messages.namedDefault({ name: 'Opus' })).toBe('Opus (기본)')
  catalogs.ko.chat = undefined
  expect(getMessages('chat', 'sessionBar').namedDefault({ name: 'Opus' })).toBe('Opus (default)')
})
