import { getMessages, type Messages } from '../../../../common/localization.ts'
import type { RequestWarning } from '../../../../protocol/permissions.ts'
import { findRisks, type ShellDialect } from './find-risks.ts'
import { type CommandRisk, isDestructiveQuery } from './rules.ts'

const MAX_EXCERPT_LENGTH = 160

const riskMessages: Messages<CommandRisk> = getMessages('permissions', 'warnings')

export function getCommandWarnings(command: string, shell: ShellDialect): RequestWarning[] {
  return [...findRisks(command, shell)].map(([risk, source]) => {
    const excerpt =
      source.length > MAX_EXCERPT_LENGTH ? `${source.slice(0, MAX_EXCERPT_LENGTH).toWellFormed()}…` : source
    return { message: riskMessages[risk](), excerpt: source && source !== command.trim() ? excerpt : undefined }
  })
}

/** Checks the SQL in the `input` of an MCP tool. A `query` of a search tool is not SQL, so `toolName` must match too. */
export function getQueryWarnings(toolName: string, input: Record<string, unknown>): RequestWarning[] {
  const queries = [input.sql, input.statement, /sql|query|exec|migrat/i.test(toolName) && input.query]
  const isDestructive = queries.some((query) => typeof query === 'string' && isDestructiveQuery(query))
  return isDestructive ? [{ message: riskMessages.deleteDatabase() }] : []
}
