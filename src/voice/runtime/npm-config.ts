import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { parse } from 'ini'
import { readTextIfPresent } from '../../platform/files.ts'
import { expandHome } from '../../platform/paths.ts'
import { findProgram } from '../find-program.ts'
import { getProxyConfig, normalizeProxyUrl, type ProxyConfig } from '../network/proxy.ts'

const DEFAULT_REGISTRY = 'https://registry.npmjs.org/'

export interface NpmRegistry {
  /** Ends with a slash and contains no credentials. */
  url: string
  headers: Record<string, string>
  proxy: ProxyConfig
}

type NpmConfig = Record<string, string | undefined>

function readNpmrc(path: string, environment: NodeJS.ProcessEnv): NpmConfig {
  const expandVariables = (value: string): string =>
    value.replace(/\$\{(\w+)\??\}/g, (_, name: string) => environment[name] ?? '')
  return Object.fromEntries(
    Object.entries(parse(readTextIfPresent(expandHome(path)) ?? '')).map(([key, value]) => [
      expandVariables(key),
      // `proxy=false` and `proxy=null` parse as non-strings.
      value ? expandVariables(String(value)) : undefined,
    ]),
  )
}

/** Merges `npm_config_*` variables over the user's npmrc over the global one, without running npm. */
function readNpmConfig(environment: NodeJS.ProcessEnv): NpmConfig {
  const variables: NpmConfig = Object.fromEntries(
    Object.entries(environment).flatMap(([name, value]) =>
      /^npm_config_/i.test(name) && value
        ? [
            [
              name
                .slice(11)
                .toLowerCase()
                .replace(/(?!^)_/g, '-'),
              value,
            ],
          ]
        : [],
    ),
  )
  const userConfig = readNpmrc(variables.userconfig ?? join(environment.HOME ?? homedir(), '.npmrc'), environment)
  const config = { ...userConfig, ...variables }
  const defaultPrefix =
    process.platform === 'win32'
      ? join(environment.APPDATA ?? '', 'npm')
      : dirname(dirname(findProgram('npm', environment) ?? process.execPath))
  const globalPath = config.globalconfig ?? join(config.prefix ?? defaultPrefix, 'etc', 'npmrc')
  return { ...readNpmrc(globalPath, environment), ...config }
}

/** Returns the `Authorization` header from `url` itself or from the longest `//host/path/:` key that is a prefix of it. */
function getAuthorization(config: NpmConfig, url: URL): string | undefined {
  if (url.username)
    return `Basic ${Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64')}`
  for (let prefix = `//${url.host}${url.pathname}`; prefix.length > 2; prefix = prefix.replace(/([^/]+|\/)$/, '')) {
    const [token, auth, username, password] = ['_authToken', '_auth', 'username', '_password'].map(
      (key) => config[`${prefix}:${key}`],
    )
    if (token) return `Bearer ${token}`
    if (auth) return `Basic ${auth}`
    if (username && password) return `Basic ${btoa(`${username}:${atob(password)}`)}`
  }
  return undefined
}

/** Returns the registry, credentials and proxy that the user's npm would use. npm's proxy keys override the environment. */
export function resolveNpmRegistry(environment: NodeJS.ProcessEnv): NpmRegistry {
  const config = readNpmConfig(environment)
  const url = URL.parse((config.registry || DEFAULT_REGISTRY).replace(/\/*$/, '/'))
  if (!url?.protocol.startsWith('http'))
    throw new Error(`npm's registry setting "${config.registry}" is not an HTTP URL`)
  const authorization = getAuthorization(config, url)
  const proxy = getProxyConfig(environment)
  const proxyUrl = normalizeProxyUrl(config['https-proxy'] || config.proxy)
  return {
    url: url.origin + url.pathname,
    headers: authorization ? { authorization } : {},
    proxy: {
      http_proxy: proxyUrl ?? proxy.http_proxy,
      https_proxy: proxyUrl ?? proxy.https_proxy,
      no_proxy: config.noproxy || proxy.no_proxy,
    },
  }
}
