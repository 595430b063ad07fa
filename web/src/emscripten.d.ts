// The script that Emscripten writes beside the program.
declare module "emscripten" {
  export default function load(loan: import("./program.ts").Loan): Promise<import("./program.ts").Program>;
}

// JavaScript Promise Integration, which older browsers lack.
declare namespace WebAssembly {
  const Suspending: (new (wait: (...values: number[]) => Promise<void>) => ImportValue) | undefined;
  function promising(call: (value: number) => number): (value: number) => Promise<number>;
}
