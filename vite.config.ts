import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { defineConfig, type EnvironmentOptions } from 'vite'
import { inlineMessages } from './scripts/inline-messages.ts'

const { dependencies, optionalDependencies, version } = JSON.parse(readFileSync('package.json', 'utf8'))

/** Returns the paths of the files under `directory` that end in `suffix`, keyed by base name. */
function findBuildInputs(directory: string, suffix: string): Record<string, string> {
  const files = readdirSync(directory, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith(suffix))
  return Object.fromEntries(files.map((file) => [basename(file, suffix), resolve(directory, file)]))
}

const { pet = '', ...otherPages } = findBuildInputs('src/ui', '.html')

function createPageEnvironment(input: Record<string, string>, isFirstBuild: boolean): EnvironmentOptions {
  return {
    consumer: 'client',
    build: {
      outDir: resolve('dist/ui'),
      emptyOutDir: isFirstBuild,
      target: 'chrome124',
      license: { fileName: isFirstBuild ? 'licenses.md' : 'licenses-pet.md' },
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      rolldownOptions: { input },
    },
  }
}

export default defineConfig({
  root: 'src/ui',
  publicDir: false,
  logLevel: 'warn',
  define: { 'import.meta.env.VERSION': JSON.stringify(version) },
  builder: {},
  environments: {
    client: createPageEnvironment(otherPages, true),
    // A separate build makes the pet page a single script, which loads faster than a dozen shared chunks.
    pet: createPageEnvironment({ pet }, false),
    // Libraries are bundled for faster startup. Only `dependencies`, mostly native modules, remain external.
    node: {
      consumer: 'server',
      resolve: { noExternal: true, external: Object.keys({ ...dependencies, ...optionalDependencies }) },
      build: {
        outDir: resolve('dist/node'),
        emptyOutDir: true,
        target: 'node26',
        minify: true,
        license: { fileName: 'licenses.md' },
        rolldownOptions: {
          input: findBuildInputs('src', '.entry.ts'),
          // Optional dependencies: the native addons of `ws`, and surround codecs.
          external: ['bufferutil', 'utf-8-validate', /^@audio\/decode-(ac3|eac3|dts|amr)$/],
          // Node loads CommonJS faster than ES modules.
          output: {
            format: 'cjs',
            dynamicImportInCjs: false,
            entryFileNames: '[name].js',
            chunkFileNames: 'parts/[name]-[hash].js',
          },
        },
      },
    },
    shell: {
      consumer: 'server',
      resolve: { noExternal: true, external: ['x11'] },
      build: {
        outDir: resolve('dist/app'),
        emptyOutDir: true,
        target: 'chrome124',
        rolldownOptions: { input: resolve('app/shell.ts'), output: { format: 'cjs', entryFileNames: 'shell.js' } },
      },
    },
  },
  plugins: [
    inlineMessages(),
    {
      name: 'commonjs-marker',
      applyToEnvironment: (environment) => environment.name === 'node',
      generateBundle() {
        this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' })
      },
    },
    {
      name: 'shell-assets',
      applyToEnvironment: (environment) => environment.name === 'shell',
      writeBundle: () => cpSync(join('app', 'static'), join('dist', 'app'), { recursive: true }),
    },
  ],
})
