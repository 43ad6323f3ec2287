#include "scene/import/fbx_objects.h"

#include "scene/import/words.h"

/* It is "CLASS::NAME" in text, and NAME, a zero, a 1 and CLASS in binary. */
static rfx_bytes name_of(const rfx_fbx_record *object)
{
    rfx_bytes name = object->values[1].bytes;
    if (name.size && rfx_bytes_match(name, 0, object->name.data, object->name.size) &&
        RFX_HAS_TEXT(name, object->name.size, "::"))
        rfx_bytes_take(&name, object->name.size + 2);
    name.size = name.size ? strnlen((const char *)name.data, name.size) : 0;
    return name;
}

static const rfx_fbx_record *find_template(const rfx_fbx_record *root, const char *name)
{
    RFX_FBX_EACH_CHILD (type, rfx_fbx_child(root, "Definitions"), "ObjectType")
        RFX_FBX_EACH_CHILD (template, type, "PropertyTemplate")
            if (rfx_word_is(template->values[0].bytes, name))
                return template;
    return NULL;
}

static const rfx_fbx_record *camera_attribute(const rfx_fbx_record *root, rfx_bytes model_id)
{
    RFX_FBX_EACH_CHILD (link, rfx_fbx_child(root, "Connections"), "C") {
        if (!rfx_bytes_equal(link->values[2].bytes, model_id))
            continue;
        RFX_FBX_EACH_CHILD (attribute, rfx_fbx_child(root, "Objects"), "NodeAttribute")
            if (rfx_bytes_equal(attribute->values[0].bytes, link->values[1].bytes) &&
                rfx_word_is(attribute->values[2].bytes, "Camera"))
                return attribute;
    }
    return NULL;
}

rfx_fbx_object rfx_fbx_find_camera(const rfx_fbx_record *root, const char *node_name)
{
    rfx_fbx_object found = {.template = find_template(root, "FbxCamera")};
    RFX_FBX_EACH_CHILD (model, rfx_fbx_child(root, "Objects"), "Model")
        if (!found.own && rfx_bytes_equal(name_of(model), rfx_bytes_from_text(node_name)))
            found.own = camera_attribute(root, model->values[0].bytes);
    return found;
}

rfx_fbx_object rfx_fbx_find_material(const rfx_fbx_record *root, const char *name)
{
    rfx_fbx_object found = {.template = find_template(root, "FbxSurfacePhong")};
    RFX_FBX_EACH_CHILD (material, rfx_fbx_child(root, "Objects"), "Material")
        if (!found.own && rfx_bytes_equal(name_of(material), rfx_bytes_from_text(name)))
            found.own = material;
    return found;
}

static double stated_or(const rfx_fbx_record *record, const char *name, double fallback)
{
    RFX_FBX_EACH_CHILD (property, rfx_fbx_child(record, "Properties70"), "P")
        if (rfx_word_is(property->values[0].bytes, name))
            return property->values[RFX_FBX_VALUES - 1].number;
    return fallback;
}

double rfx_fbx_number(rfx_fbx_object object, const char *property, double fallback)
{
    return stated_or(object.own, property, stated_or(object.template, property, fallback));
}
