import { UserError } from '../../../common/errors.ts'
import { getFieldError, getFormValue } from '../../../common/form-values.ts'
import { getMessages } from '../../../common/localization.ts'
import type { PermissionAnswer, PermissionPrompt, PromptResponse, ToolPrompt } from '../../../protocol/permissions.ts'

const messages = getMessages('permissions', 'inbox')

/** Throws a `UserError` if `prompt` takes no answer, or one that names the first invalid field of its form. */
export function validateResponse(prompt: PermissionPrompt, response: PromptResponse): void {
  if (prompt.kind === 'tool' && prompt.isReadOnly) throw new UserError(messages.readOnly(), 'read_only')
  if (prompt.kind !== 'form' || prompt.body.kind !== 'fields' || response.choice !== 'allow') return
  for (const field of prompt.body.fields) {
    const error = getFieldError(field, getFormValue(response.content, field))
    if (error) throw new UserError(`${field.label}: ${error}`, 'invalid_answer')
  }
}

/** Returns undefined for no decision. An `always`, `mode` or `stopsTurn` that `prompt` did not offer is ignored. */
export function toPermissionAnswer(
  prompt: ToolPrompt,
  response: PromptResponse | undefined,
): PermissionAnswer | undefined {
  if (!response || response.choice === 'terminal' || response.choice === 'cancel') return undefined
  if (response.choice === 'always') return prompt.always ? response : { choice: 'allow' }
  if (response.choice === 'deny') return { ...response, stopsTurn: prompt.canStop ? response.stopsTurn : undefined }
  const mode = [response.mode, 'manual' as const].find((candidate) => candidate && prompt.modes?.includes(candidate))
  return { choice: 'allow', answers: response.answers, mode }
}
