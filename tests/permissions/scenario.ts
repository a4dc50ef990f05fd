import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Sandbox } from '../kit/sandbox.ts'
import type { ModelScript, ScriptedToolCall, ScriptedTurn } from '../kit/scripted-model.ts'

export const PROMPTS = {
  command: 'Run the refund migration',
  edit: 'Show prices in won',
  plan: 'Plan the invoice export',
  question: 'Redesign the landing page',
  subagent: 'Rebuild the search index',
  stop: 'Publish the release',
  autoPlan: 'Plan the tax report',
}

const createPriceLines = (currency: string) =>
  Array.from({ length: 40 }, (_, index) => `export const price${index} = format(${index}00, '${currency}')\n`).join('')

/** Creates five trusted projects. `edit` is a linked worktree of the repository `command`. */
export function createProjects(sandbox: Sandbox) {
  const directories = {
    command: sandbox.createTrustedProject('shop-api'),
    edit: sandbox.createTrustedProject('won-prices'),
    plan: sandbox.createTrustedProject('billing'),
    question: sandbox.createTrustedProject('website'),
    subagent: sandbox.createTrustedProject('검색'),
  }
  const runGit = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: directories.command,
      env: sandbox.env,
    })
  writeFileSync(join(directories.command, 'prices.ts'), `// Prices\n\n${createPriceLines('USD')}`)
  runGit('init', '-q', '-b', 'refunds')
  runGit('add', '.')
  runGit('commit', '-q', '-m', 'Add prices')
  runGit('worktree', 'add', '-q', '-b', 'feature/won', directories.edit)
  return directories
}

function findPlanPath({ body }: ScriptedTurn): string {
  return JSON.stringify(body.messages)
    .match(/\/[^\s"`\\]+\/plans\/[\w-]+\.md/g)!
    .at(-1)!
}

/** Returns a script that answers each of `PROMPTS` with a sequence of tool calls, one for each model turn. */
export function createScenarioScript(directories: ReturnType<typeof createProjects>): ModelScript {
  const file_path = join(directories.edit, 'prices.ts')
  const options = ['Sidebar', 'Stacked'].map((label) => ({ label, description: `A ${label} layout` }))
  const proposePlan = (turn: ScriptedTurn, content: string): [string, object][] => [
    ['Write', { file_path: findPlanPath(turn), content }],
    ['ExitPlanMode', {}],
  ]
  const callsByPrompt: Record<string, (turn: ScriptedTurn) => [string, object][]> = {
    [PROMPTS.command]: () => [['Bash', { command: 'touch migrated', description: 'Apply the migration' }]],
    [PROMPTS.stop]: () => [['Bash', { command: 'touch published' }]],
    [PROMPTS.edit]: () => [
      ['Read', { file_path }],
      ['Edit', { file_path, old_string: createPriceLines('USD'), new_string: createPriceLines('KRW') }],
      ['Edit', { file_path, old_string: '// Prices', new_string: '// Prices in won' }],
    ],
    [PROMPTS.plan]: (turn) => [
      ...proposePlan(turn, '# Invoice export\n\n1. Add a CSV writer\n2. Add the download button'),
      ...proposePlan(turn, '# Invoice export\n\n1. Add a CSV and an Excel writer'),
      ['Write', { file_path: join(directories.plan, 'export.ts'), content: 'export {}\n' }],
    ],
    [PROMPTS.autoPlan]: (turn) => proposePlan(turn, '# Tax report\n\n1. Sum the invoices'),
    [PROMPTS.question]: () => [
      [
        'AskUserQuestion',
        { questions: [{ question: 'Which layout?', header: 'Layout', options, multiSelect: false }] },
      ],
    ],
    [PROMPTS.subagent]: () => [
      ['Agent', { description: 'Reindex', subagent_type: 'general-purpose', prompt: 'run: touch reindexed' }],
    ],
  }
  return (turn) => {
    const { messages } = turn.body
    const findPrompt = ({ role, content }) =>
      role === 'user' && Object.keys(callsByPrompt).find((prompt) => JSON.stringify(content).includes(prompt))
    const promptIndex = messages.findLastIndex(findPrompt)
    if (promptIndex < 0) return undefined
    const stepIndex = messages.slice(promptIndex).filter(({ role }) => role === 'assistant').length
    const [name, input] = callsByPrompt[findPrompt(messages[promptIndex]) as string]!(turn)[stepIndex] ?? []
    return name ? { tools: [{ name, input } as ScriptedToolCall] } : undefined
  }
}
