import type { FormField } from '../protocol/elicitation.ts'
import { getMessages } from './localization.ts'

/** Form messages shared by the bubble and the terminal prompt. */
export const formMessages = getMessages('permissions', 'form')

const hintMessages = getMessages('permissions', 'hint')

function formatRange({ min, max }: FormField): string | undefined {
  if (min === undefined) return max === undefined ? undefined : hintMessages.atMost({ max })
  return max === undefined ? hintMessages.atLeast({ min }) : hintMessages.between({ min, max })
}

/** Returns the format and the bounds of `field` as a phrase, or an empty string. */
export function getFieldHint(field: FormField): string {
  const range = formatRange(field)
  if (field.type === 'multiselect') return range ? hintMessages.count({ range }) : ''
  const parts =
    field.type === 'string'
      ? [field.format && hintMessages[field.format](), range && hintMessages.length({ range })]
      : [(field.type === 'number' || field.type === 'integer') && hintMessages[field.type](), range]
  return parts.filter(Boolean).join(', ')
}
