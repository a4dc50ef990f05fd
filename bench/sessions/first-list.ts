// Measures a cold session list, in a new process per sample. Usage: `first-list.ts list|parse CLAUDE_CONFIG`.
import { readFileSync } from 'node:fs'
import { isRunning } from '../../src/platform/processes.ts'
import { compareSessions } from '../../src/protocol/session-status.ts'
import { ClaudeSessionTracker } from '../../src/session/agents/claude/tracker.ts'
import { listTranscripts } from '../../src/session/agents/claude/transcripts/files.ts'

const [mode, claudeConfig] = process.argv.slice(2) as [string, string]

async function countListedSessions() {
  const tracker = new ClaudeSessionTracker({
    getProfiles: () => [claudeConfig],
    isOwn: () => false,
    isRunning,
    now: Date.now,
  })
  await tracker.scan()
  return tracker
    .listSessions()
    .sort(compareSessions)
    .filter((session) => session.status === 'done' && session.title.startsWith('Fix')).length
}

function parseEveryLine() {
  const files = listTranscripts(claudeConfig)
  for (const { path } of files) for (const line of readFileSync(path, 'utf8').split('\n')) if (line) JSON.parse(line)
  return files.length
}

const memoryBefore = process.memoryUsage.rss()
const start = performance.now()
const sessions = mode === 'list' ? await countListedSessions() : parseEveryLine()
const milliseconds = performance.now() - start
console.log(JSON.stringify({ sessions, milliseconds, megabytes: (process.memoryUsage.rss() - memoryBefore) / 1e6 }))
