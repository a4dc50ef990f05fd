import { z } from 'zod'
import type { WarmProcess } from './warm-process.ts'

const responseSchema = z.object({ suggestions: z.array(z.object({ path: z.string() })) })

/** Returns the paths with which `claude` would complete `@query`, or none if it cannot start. */
export async function suggestFiles(warmProcess: WarmProcess, query: string): Promise<string[]> {
  const process = warmProcess.status === 'warm' ? warmProcess.process : await warmProcess.acquire().catch(() => {})
  const response = await process?.tryRequest({ subtype: 'file_suggestions', query })
  return responseSchema.safeParse(response).data?.suggestions.map(({ path }) => path) ?? []
}
