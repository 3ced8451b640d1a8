import css from "@eslint/css";
import js from "@eslint/js";

export default [
    {
        files: ["**/*.js", "**/*.mjs"],
        linterOptions: { reportUnusedDisableDirectives: "error" },
        rules: {
            ...js.configs.recommended.rules,
            "no-undef": "off", // tsc knows the browser's names, and those of a tool's other scripts
            "eqeqeq": "error",
            "max-len": ["error", 100],
            "no-eval": "error",
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
        },
    },
    { files: ["**/*.js"], languageOptions: { sourceType: "script" } },
    {
        files: ["**/*.css"],
        language: "css/css",
        plugins: { css },
        rules: {
            ...css.configs.recommended.rules,
            "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
            "css/use-baseline": ["error", { available: 2024 }],
        },
    },
];
