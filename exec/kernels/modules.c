#include "exec/kernels/modules.h"

#include "exec/kernels/gpu.h"

static void free_function(void *data) {
    CUfunction function = data;
    g_clear_pointer(&function->kernel, ptx_kernel_free);
    g_free(function);
}

static void clear_module(void *data) {
    CUmodule module = data;
    g_hash_table_unref(module->functions);
    ptx_module_free(module->code);
}

void module_unref(CUmodule module) {
    g_atomic_rc_box_release_full(module, clear_module);
}

static void free_variables(const struct ptx_module *code) {
    for (guint i = 0; i < code->variables->len; i++) {
        const struct ptx_symbol *variable = code->variables->pdata[i];
        if (!variable->managed && variable->address != 0) {
            client_free(variable->address);
        }
    }
}

/* Sets `*bytes` to where its initial value belongs, or leaves that null if it has its value. */
static CUresult place_variable(const char *function, struct image *image,
                               struct ptx_symbol *variable, void **bytes) {
    if (variable->managed) {
        bool is_new = false;
        TRY(image_place_managed(image, variable, &is_new));
        *bytes = is_new ? pointer_of(variable->address) : NULL;
        return CUDA_SUCCESS;
    }
    struct client_region region;
    if (!client_allocate(MAX(1, variable->size), &region)) {
        return refuse(function, CUDA_ERROR_OUT_OF_MEMORY, "the variable %s does not fit",
                      variable->name);
    }
    variable->address = region.base;
    *bytes = region.bytes;
    return CUDA_SUCCESS;
}

/* The values are written in place, since a copy would be ordered with the program's streams. */
static CUresult place_variables(const char *function, struct image *image,
                                struct ptx_module *code) {
    const GPtrArray *variables = code->variables;
    g_autofree void **places = g_new0(void *, variables->len);
    for (guint i = 0; i < variables->len; i++) {
        TRY(place_variable(function, image, variables->pdata[i], &places[i]));
    }
    for (guint i = 0; i < variables->len; i++) {
        const GByteArray *initial = ptx_variable_initial_value(variables->pdata[i]);
        if (places[i] != NULL && initial != NULL && initial->len > 0) {
            memcpy(places[i], initial->data, initial->len);
        }
    }
    return CUDA_SUCCESS;
}

CUresult module_load(const char *function, struct image *image, CUmodule *module) {
    struct reply reply;
    TRY(ASK_AS(function, &reply, WIRE_CONTEXT_FACTS));
    REQUIRE_AS(function, module != NULL);
    g_autoptr(ptx_module) code = NULL;
    TRY(image_parse(function, image, &code));
    const CUresult status = place_variables(function, image, code);
    if (status != CUDA_SUCCESS) {
        free_variables(code);
        return status;
    }
    *module = g_atomic_rc_box_new(struct CUmod_st);
    **module =
        (struct CUmod_st){.code = g_steal_pointer(&code),
                          .context = client_context(),
                          .context_id = reply.context.id,
                          .functions = g_hash_table_new_full(NULL, NULL, NULL, free_function)};
    handles_add(*module, HANDLE_MODULE);
    return CUDA_SUCCESS;
}

static CUresult load_data(const char *function, CUmodule *module, const void *bytes) {
    HOLD_HANDLES();
    g_autoptr(code_image) image = NULL;
    TRY(image_read(function, bytes, &image));
    return module_load(function, image, module);
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    return load_data(__func__, module, image);
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image) {
    return load_data(__func__, module, image);
}

/* The options tune machine code, or ask for the compiler's logs, which are empty. */
CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
    REQUIRE(count == 0 || (options != NULL && values != NULL));
    for (unsigned i = 0; i < count; i++) {
        if (options[i] == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES ||
            options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
            values[i] = NULL;
        } else if ((options[i] == CU_JIT_INFO_LOG_BUFFER ||
                    options[i] == CU_JIT_ERROR_LOG_BUFFER) &&
                   values[i] != NULL) {
            *(char *)values[i] = '\0';
        }
    }
    return load_data(__func__, module, image);
}

CUresult cuModuleLoad(CUmodule *module, const char *path) {
    HOLD_HANDLES();
    g_autoptr(code_image) image = NULL;
    TRY(image_read_file(__func__, path, &image));
    return module_load(__func__, image, module);
}

static CUresult forget(CUmodule module) {
    HOLD_HANDLES();
    TRY(handles_check("cuModuleUnload", module, HANDLE_MODULE));
    GHashTableIter functions;
    g_hash_table_iter_init(&functions, module->functions);
    for (void *function; g_hash_table_iter_next(&functions, NULL, &function);) {
        handles_remove(function);
    }
    handles_remove(module);
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    TRY(ASK(NULL, WIRE_UNSAFE_CALL, .flags = 0));
    TRY(forget(module));
    struct reply reply;
    /* A context that has been reset or destroyed has taken the variables with it. */
    if (module->code->variables->len > 0 &&
        ASK(&reply, WIRE_CONTEXT_FACTS, .handle = module->context) == CUDA_SUCCESS &&
        reply.context.id == module->context_id) {
        ASK(NULL, WIRE_CONTEXT_SYNCHRONIZE, .handle = module->context);
        free_variables(module->code);
    }
    module_unref(module);
    return CUDA_SUCCESS;
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode) {
    REQUIRE(mode != NULL);
    *mode = CU_MODULE_LAZY_LOADING;
    return CUDA_SUCCESS;
}

static CUfunction function_of(CUmodule module, const struct ptx_symbol *symbol) {
    CUfunction function = g_hash_table_lookup(module->functions, symbol);
    if (function == NULL) {
        function = g_new(struct CUfunc_st, 1);
        *function = (struct CUfunc_st){.module = module, .symbol = symbol, .carveout = -1};
        g_hash_table_insert(module->functions, (void *)symbol, function);
        handles_add(function, HANDLE_FUNCTION);
    }
    return function;
}

const struct ptx_kernel *function_kernel(CUfunction function) {
    if (function->kernel == NULL) {
        function->kernel = ptx_kernel_new(function->module->code, function->symbol);
        function->dynamic_shared_bytes_max =
            MAX(0, GPU(MAX_SHARED_MEMORY_PER_BLOCK) -
                       (int)function->kernel->program.static_shared_bytes);
    }
    return function->kernel;
}

CUresult module_find_function(const char *function, CUmodule module, const char *name,
                              CUfunction *found) {
    REQUIRE_AS(function, found != NULL && name != NULL);
    const struct ptx_symbol *symbol = ptx_module_kernel(module->code, name);
    if (symbol == NULL) {
        return refuse(function, CUDA_ERROR_NOT_FOUND, "the PTX has no kernel %.200s", name);
    }
    *found = function_of(module, symbol);
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    HOLD_HANDLES();
    TRY(handles_check(__func__, module, HANDLE_MODULE));
    return module_find_function(__func__, module, name, function);
}

CUresult cuModuleGetFunctionCount(unsigned *count, CUmodule module) {
    HOLD_HANDLES();
    TRY(handles_check(__func__, module, HANDLE_MODULE));
    REQUIRE(count != NULL);
    *count = module->code->kernels->len;
    return CUDA_SUCCESS;
}

CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned count, CUmodule module) {
    HOLD_HANDLES();
    TRY(handles_check(__func__, module, HANDLE_MODULE));
    REQUIRE(functions != NULL);
    for (unsigned i = 0; i < MIN(count, module->code->kernels->len); i++) {
        functions[i] = function_of(module, module->code->kernels->pdata[i]);
    }
    return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *size, CUmodule module,
                              const char *name) {
    HOLD_HANDLES();
    TRY(handles_check(__func__, module, HANDLE_MODULE));
    REQUIRE(name != NULL && (address != NULL || size != NULL));
    const struct ptx_symbol *variable = ptx_module_variable(module->code, name);
    if (variable == NULL) {
        return refuse(__func__, CUDA_ERROR_NOT_FOUND, "the PTX has no variable %.200s", name);
    }
    if (address != NULL) {
        *address = variable->address;
    }
    if (size != NULL) {
        *size = variable->size;
    }
    return CUDA_SUCCESS;
}
