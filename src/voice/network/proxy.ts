import http from 'node:http'
import https from 'node:https'

export type ProxyConfig = Partial<Record<'http_proxy' | 'https_proxy' | 'no_proxy', string>>

/** Returns `proxy` as a URL. Like curl, it accepts `host:port` without a scheme. */
export function normalizeProxyUrl(proxy: string | undefined): string | undefined {
  if (!proxy) return undefined
  return proxy.includes('://') ? proxy : `http://${proxy}`
}

export function getProxyConfig(environment: NodeJS.ProcessEnv): ProxyConfig {
  const getVariable = (name: string): string | undefined =>
    (environment[name] || environment[name.toUpperCase()])?.trim()
  return {
    http_proxy: normalizeProxyUrl(getVariable('http_proxy')),
    https_proxy: normalizeProxyUrl(getVariable('https_proxy')),
    no_proxy: getVariable('no_proxy'),
  }
}

/**
 * Like `getProxyConfig`, but returns `{}` if `url` is on loopback, so that local audio, text and keys are never
 * proxied.
 */
export function getProviderProxyConfig(url: string, environment: NodeJS.ProcessEnv): ProxyConfig {
  const isLoopback = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(URL.parse(url)?.hostname ?? '')
  return isLoopback ? {} : getProxyConfig(environment)
}

/** Calls `fetch` with `proxy` applied to this request and its redirects only. */
export async function fetchWithProxy(url: string | URL, init: RequestInit, proxy: ProxyConfig): Promise<Response> {
  // `fetch` reads the global dispatcher synchronously, so other requests of the host are unaffected.
  const restoreDispatcher = http.setGlobalProxyFromEnv(proxy)
  try {
    return fetch(url, init)
  } finally {
    restoreDispatcher()
  }
}

/** Returns an agent for a `ws` client, which does not use the global one. */
export function createProxyAgent(url: string, proxy: ProxyConfig): http.Agent {
  return new (/^(https|wss):/i.test(url) ? https : http).Agent({ proxyEnv: proxy })
}

/** Returns the innermost cause of a failed request, without a proxy URL's credentials. */
export function describeNetworkError(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  if (error.cause instanceof Error) return describeNetworkError(error.cause)
  return (error.message || ('code' in error ? String(error.code) : error.name)).replace(/\/\/\S*@/g, '//')
}
