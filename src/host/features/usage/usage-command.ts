import { getErrorMessage } from '../../../common/errors.ts'
import { getMessages, getUiLocale } from '../../../common/localization.ts'
import {
  formatMeasurementAge,
  formatPercent,
  formatQuotaSource,
  formatReset,
  formatWindowName,
  getTotalTokens,
  groupByAccount,
  isQuotaExpired,
  sumTokens,
  TOKEN_KINDS,
  usageLabels,
} from '../../../common/usage-format.ts'
import type { AgentQuota, TokenCounts } from '../../../protocol/usage.ts'
import type { SessionMonitor } from '../../../session/monitor/monitor.ts'
import { getDisplayWidth } from '../../cli/display-width.ts'
import { printJson, printLine, printStderr } from '../../cli/output.ts'
import { type AgentTokenUsage, readAgentQuota, readRecentTokens, sumByDay } from './read-usage.ts'

const messages = getMessages('usage', 'command')

const GAUGE_WIDTH = 20

/** The public format of `bori usage --json`. A window that has reset since it was measured has 0 and no reset time. */
function serializeQuota(usage: AgentQuota, now: number): object {
  const isExpired = isQuotaExpired(usage, now)
  return {
    agent: usage.agent,
    window: usage.window,
    percent: isExpired ? 0 : usage.percent,
    resetsAt: isExpired || usage.resetsAt === null ? null : new Date(usage.resetsAt).toISOString(),
    measuredAt: new Date(usage.measuredAt).toISOString(),
    profile: usage.profile,
  }
}

function serializeTokens({ agent, sessionId, date, input, output, cacheRead, cacheWrite }: AgentTokenUsage): object {
  return { agent, id: sessionId, date, input, output, cacheRead, cacheWrite }
}

/** Aligns the first column left and the others right. A row's last cell is not padded. */
function printTable(rows: string[][]): void {
  const getWidth = (column: number): number => Math.max(...rows.map((row) => getDisplayWidth(row[column] ?? '')))
  for (const row of rows) {
    const cells = row.map((cell, column) => {
      const padding = column === row.length - 1 ? '' : ' '.repeat(getWidth(column) - getDisplayWidth(cell))
      return column === 0 ? cell + padding : padding + cell
    })
    printLine(`  ${cells.join('  ')}`.trimEnd())
  }
}

function printQuota(quota: AgentQuota[], now: number): void {
  if (quota.length === 0) printLine(messages.noQuota())
  for (const windows of groupByAccount(quota)) {
    printLine(`${formatQuotaSource(windows[0])} · ${formatMeasurementAge(windows, now)}`)
    const toRow = (usage: AgentQuota): string[] => {
      const filledWidth = isQuotaExpired(usage, now) ? 0 : Math.round((usage.percent / 100) * GAUGE_WIDTH)
      const gauge = '█'.repeat(filledWidth).padEnd(GAUGE_WIDTH, '░')
      return [formatWindowName(usage.window), gauge, formatPercent(usage, now), formatReset(usage, now)]
    }
    printTable(windows.map(toRow))
  }
}

function printTokens(rows: AgentTokenUsage[], monitor: SessionMonitor): void {
  printLine('')
  printLine(rows.length > 0 ? usageLabels.dailyTokens() : usageLabels.noTokens())
  if (rows.length === 0) return
  const headings = [...TOKEN_KINDS, 'total' as const].map((kind) => usageLabels[kind]())
  const toCells = (counts: TokenCounts): string[] =>
    [...TOKEN_KINDS.map((kind) => counts[kind]), getTotalTokens(counts)].map((count) =>
      count.toLocaleString(getUiLocale()),
    )
  printTable([[usageLabels.date(), ...headings, ''], ...sumByDay(rows).map((day) => [day.date, ...toCells(day), ''])])
  const sessionRows = monitor.listSessions().flatMap(({ agent, id, project, title }) => {
    const counts = sumTokens(rows.filter((row) => row.agent === agent && row.sessionId === id))
    return getTotalTokens(counts) > 0 ? [[id.slice(0, 8), ...toCells(counts), `${project} · ${title}`]] : []
  })
  if (sessionRows.length === 0) return
  printLine('')
  printTable([[usageLabels.session(), ...headings, ''], ...sessionRows])
}

/** An agent whose figures cannot be read is reported, and sets the exit code, without hiding the others. */
async function readQuota(monitor: SessionMonitor): Promise<AgentQuota[]> {
  await monitor.loadAgents()
  const results = [...monitor.agents].map(([agentId, agent]) =>
    readAgentQuota(agentId, agent).catch((error) => {
      printStderr(getErrorMessage(error))
      process.exitCode = 1
      return []
    }),
  )
  return (await Promise.all(results)).flat()
}

/** Reads stored figures and transcripts, so it needs no host. */
export async function printUsage(
  monitor: SessionMonitor,
  { json, tokens }: { json?: boolean; tokens?: boolean },
): Promise<void> {
  const now = Date.now()
  if (json && tokens) return printJson((await readRecentTokens(monitor, now)).map(serializeTokens))
  const quota = await readQuota(monitor)
  if (json) return printJson(quota.map((usage) => serializeQuota(usage, now)))
  if (!tokens) printQuota(quota, now)
  const [rows] = await Promise.all([readRecentTokens(monitor, now), monitor.refresh()])
  printTokens(rows, monitor)
}
