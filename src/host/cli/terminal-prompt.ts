import { getMessages } from '../../common/localization.ts'
import { formatFieldName, formatToolName } from '../../common/tool-labels.ts'
import { escapeInvisibleCharacters } from '../../common/visible-text.ts'
import { MAX_ANSWER_LENGTH } from '../../protocol/elicitation.ts'
import type {
  AgentQuestion,
  FormPrompt,
  PromptResponse,
  RequestPreview,
  ToolPrompt,
} from '../../protocol/permissions.ts'
import { hasTerminal, isYes, printStderr, promptUser } from './output.ts'
import { parseSelection, promptForForm, quoteText } from './terminal-form.ts'

const promptMessages = getMessages('host', 'terminalPrompt')

const DIFF_MARKERS = { added: '+', removed: '-', same: ' ', gap: '⋯' }

function formatPreview(preview: RequestPreview): string[] {
  if (preview.kind === 'command') return [preview.command]
  if (preview.kind === 'plan') return [preview.plan]
  if (preview.kind === 'diff')
    return preview.files.flatMap(({ path, lines }) => [
      path,
      ...lines.map((line) => DIFF_MARKERS[line.change] + line.text.replace(/\r$/, '')),
    ])
  return []
}

/** Resolves with undefined on empty input, end of input or abort. Echoes the answer that will be sent. */
async function askQuestion(
  { question: title, options, multiSelect }: AgentQuestion,
  signal: AbortSignal,
): Promise<string | undefined> {
  const optionLines = options.map(
    ({ label, description }, index) => `${index + 1}. ${[label, description].filter(Boolean).join(': ')}`,
  )
  printStderr(quoteText([title, ...optionLines].join('\n')))
  for (;;) {
    const input = (await promptUser(promptMessages[multiSelect ? 'chooseMany' : 'chooseOne'](), signal))?.trim()
    if (!input) return undefined
    const labels = parseSelection(input, options)?.map(({ label }) => label) ?? [input]
    const answer = labels.join(', ')
    if (labels.length > 1 && !multiSelect) printStderr(promptMessages.onlyOne())
    else if (answer.length > MAX_ANSWER_LENGTH) printStderr(promptMessages.tooLong({ limit: MAX_ANSWER_LENGTH }))
    else {
      printStderr(escapeInvisibleCharacters(`→ ${answer}`))
      return answer
    }
  }
}

async function askQuestions(questions: AgentQuestion[], signal: AbortSignal): Promise<PromptResponse> {
  const answers: [string, string][] = []
  for (const item of questions) {
    const answer = await askQuestion(item, signal)
    if (!answer) return { choice: 'deny' }
    answers.push([item.question, answer])
  }
  return { choice: 'allow', answers: Object.fromEntries(answers) }
}

/** Warnings come last, next to the question, so that a long diff does not scroll them away. */
function printRequest({ toolName, preview, fields, blockedPath, reason, warnings }: ToolPrompt): void {
  printStderr(escapeInvisibleCharacters(promptMessages.title({ tool: formatToolName(toolName) })))
  const lines = [...formatPreview(preview), ...fields.map(({ name, value }) => `${formatFieldName(name)}: ${value}`)]
  if (blockedPath) lines.push(promptMessages.blockedPath({ path: blockedPath }))
  if (reason) lines.push(reason)
  if (lines.length > 0) printStderr(quoteText(lines.join('\n')))
  for (const { message, excerpt } of warnings) {
    printStderr(promptMessages.warning({ message }))
    if (excerpt) printStderr(quoteText(excerpt))
  }
}

/** Shows `prompt` on the terminal and reads the response. Without a terminal, the request is denied or cancelled. */
export async function promptOnTerminal(prompt: ToolPrompt | FormPrompt, signal: AbortSignal): Promise<PromptResponse> {
  if (prompt.kind === 'form') return promptForForm(prompt, signal)
  printRequest(prompt)
  if (!hasTerminal()) {
    printStderr(promptMessages.denied())
    return { choice: 'deny', reason: 'There is no terminal on which to ask the user, so this was denied.' }
  }
  if (prompt.preview.kind === 'questions') return askQuestions(prompt.preview.questions, signal)
  const input = await promptUser(promptMessages[prompt.defaultToNo ? 'allowInFull' : 'allow'](), signal)
  const isAllowed = prompt.defaultToNo ? /^yes$/i.test(input?.trim() ?? '') : isYes(input)
  return { choice: isAllowed ? 'allow' : 'deny' }
}
