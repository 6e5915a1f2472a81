import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  build: {
    outDir: '../build/viewer',
    emptyOutDir: true,
    // app/serve/bundle.c builds these files into the command by name.
    rolldownOptions: {
      output: { entryFileNames: 'viewer.js', assetFileNames: 'viewer[extname]' },
    },
    license: { fileName: 'licences.txt' },
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
    modulePreload: false,
    reportCompressedSize: false,
  },
});
